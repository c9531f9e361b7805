// Draws ImGui's lists. Its own Vulkan back end cannot show images.
#pragma once

#include <imgui.h>

#include <memory>
#include <string>

#include "formats/image/image.hpp"

struct GLFWwindow;

namespace brasa::studio {

enum class Filter : uint8_t { smooth, pixels };

class Painter {
public:
    explicit Painter(GLFWwindow* window);
    ~Painter();
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;

    /// The texture of that name, holding that image, which is uploaded if it is another than the last time. One that
    /// is larger than every device takes is shown with fewer pixels.
    ImTextureID texture(const std::string& name, std::shared_ptr<const formats::Image8> image,
                        Filter filter = Filter::smooth);

    /// A device that is lost is replaced. It throws only if no new one works for 15 s.
    void paint(const ImDrawData& lists, const ImVec4& background);

private:
    struct Textures;
    struct State;

    void open_device();
    void show(const ImDrawData& lists, const ImVec4& background);

    GLFWwindow* window_;
    std::unique_ptr<Textures> textures_;
    std::unique_ptr<State> state_;
};

}  // namespace brasa::studio
