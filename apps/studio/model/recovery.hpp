// Copies of unsaved changes, which outlive a crash.
#pragma once

#include "model/document.hpp"
#include "os/locked_file.hpp"

namespace brasa::studio {

/// What a studio that is no longer running left behind.
struct LostWork {
    std::filesystem::path copy;
    std::string title;
    std::filesystem::path path;  ///< of its scene file, if it had one
    std::string text;

    /// With the changes as an unsaved edit, and a conflict if the file is newer than they are.
    [[nodiscard]] Document document() const;
    void discard() const;
};

class Recovery {
public:
    /// brasa/recovery in the user's folder for state.
    static std::filesystem::path usual_folder();

    /// Touches nothing until there is something to keep. The copy outlives it, since an error may end the program.
    explicit Recovery(std::filesystem::path folder);

    /// Writes the copy if the document has changed since; removes it if nothing is unsaved, or there is no document.
    void keep(const Document* document);

    /// The newest first.
    [[nodiscard]] std::vector<LostWork> lost_work() const;

private:
    void claim_name();
    void release();

    std::filesystem::path folder_;
    std::optional<os::LockedFile>
        lock_;  ///< claimed while this program lives, which tells others that the copy is not lost
    std::string kept_;
};

}  // namespace brasa::studio
