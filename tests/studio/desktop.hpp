// A virtual screen with the real studio on it, and a user who works it with xdotool.
#pragma once

#include <glm/vec2.hpp>
#include <map>

#include "cli/program.hpp"

namespace brasa::test {

/// Every action waits until the studio shows what it needs, and throws if that never comes.
class Desktop : public Cli {
protected:
    void SetUp() override;
    void TearDown() override;

    void launch(std::vector<std::string> arguments = {}, std::vector<std::string> environment = {});
    void crash();

    /// Waits for the studio to end by itself.
    Outcome outcome();

    /// Names are those of the widget map.
    glm::ivec2 place_of(const std::string& control);
    std::string fact(const std::string& name) const;
    void await(const std::string& name, const testing::Matcher<std::string>& expected) const;
    void await_that(const std::string& what, const std::function<bool()>& holds) const;

    void click(const std::string& control, int button = 1);
    void drag(glm::ivec2 from, glm::ivec2 to);
    /// Takes a step for each value, and waits until that fact has it.
    void drag_through(glm::ivec2 from, glm::ivec2 step, const std::string& name,
                      const std::vector<std::string>& values);
    void press(const std::string& keys);
    void hold(const std::string& key);
    void release(const std::string& key);
    void drop(const std::filesystem::path& file);
    void close_window();
    void resize_window(glm::ivec2 size);

    /// The X window under the mouse.
    unsigned long window();

    /// The screen's sRGB colour at a point, as 0xRRGGBB.
    unsigned long colour_at(glm::ivec2 point);

    /// Into the field that has the focus, and then Return.
    void type(const std::string& field, const std::string& text);
    void fill(const std::string& field, const std::string& text);

private:
    std::string xdotool(std::vector<std::string> arguments);
    [[nodiscard]] std::map<std::string, std::string> read_map() const;

    TempDir own_;
    std::string display_;
    std::optional<Process> server_, studio_;
};

}  // namespace brasa::test
