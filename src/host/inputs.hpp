// The check that no output replaces an input of the same run.
#pragma once

#include "os/file_watch.hpp"
#include "scene/scene.hpp"

namespace brasa::host {

/// Make it before the scene is read, and check the outputs afterwards.
class Inputs {
public:
    /// Only sprites read a model's materials. Other runs look for its textures when they are about to replace a PNG.
    enum class Textures : bool { unread, read };

    Inputs() = default;
    explicit Inputs(Textures textures) : textures_(textures) {}

    /// Throws if the file is an input, or if it cannot be written. Makes missing folders.
    void check_output(const std::filesystem::path& path) const;

    /// Throws if the file is an input.
    void protect(const std::filesystem::path& path) const;

    /// The size and date of every input, as text.
    [[nodiscard]] std::string stamps() const;

private:
    void read_textures() const;

    os::ReadWatch watch_;
    mutable Textures textures_ = Textures::unread;
};

/// Counts a scene's own file and its palette among the inputs, whether or not this run has read them.
void note_as_input(const scene::Scene& scene);

}  // namespace brasa::host
