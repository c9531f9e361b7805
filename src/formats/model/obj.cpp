// Reads OBJ files. Hand-written, because tinyobjloader reads a bad number as 0, drops a bad face, and triangulates
// many concave faces wrongly.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/model/model_readers.hpp"
#include "formats/model/obj_appearance.hpp"
#include "formats/model/polygon.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

/// Cutting a polygon into triangles takes time with the square of its corners, or worse.
constexpr size_t max_face_corners = 4096;

class ObjReader {
public:
    ObjReader(const std::filesystem::path& path, std::string_view text, ModelContent content) : path_(path) {
        if (content == ModelContent::shape_and_appearance) appearance_.emplace(path);
        std::vector<std::string_view> words;
        while (!text.empty()) {
            ++line_;
            split_words(take_line(text), words);
            if (words.empty()) continue;
            const std::string keyword = lower_case(words[0]);
            if (is_geometry(keyword)) {
                remove_comment(words);
                if (remove_continuation(words) && !text.empty()) continue;
            }
            if (keyword == "v") add_vertex(words);
            if (keyword == "f") add_face(words);
            if (appearance_) appearance_->read_line(keyword, std::span(words).subspan(1), line_);
            words.clear();
        }
        // A face may come before its vertices.
        line_ = highest_line_;
        if (highest_ > std::ssize(positions_))
            fail(fmt::format("a face names vertex {}, but there are {}", highest_, std::ssize(positions_)));
    }

    [[nodiscard]] Model model() {
        Model model{.path = path_, .positions = positions_, .nodes = {{.name = "node_0"}}};
        model.parts.push_back({.vertex_count = static_cast<uint32_t>(positions_.size())});
        std::span<const uint32_t> corners = corners_;
        for (const uint32_t size : face_sizes_) {
            triangulate(positions_, corners.first(size), model.indices);
            corners = corners.subspan(size);
        }
        if (appearance_) model.appearance = appearance_->finish(model, corners_, face_sizes_);
        return model;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        os::fail_to_read(path_, fmt::format("line {}: {}", line_, cause));
    }

    /// The other lines hold names, in which # and a final \ may be text.
    static bool is_geometry(std::string_view keyword) {
        return keyword == "v" || keyword == "f" || keyword == "vt" || keyword == "vn" || keyword == "s";
    }

    static bool remove_continuation(std::vector<std::string_view>& words) {
        if (!words.back().ends_with('\\')) return false;
        words.back().remove_suffix(1);
        if (words.back().empty()) words.pop_back();
        return true;
    }

    void add_vertex(const std::vector<std::string_view>& words) {
        if (words.size() < 4) fail("a vertex needs three numbers");
        glm::vec3& position = positions_.emplace_back();
        for (size_t i = 1; i < 4; ++i) {
            double value = 0;
            const bool valid = parse_number(words[i], value) && std::abs(value) <= std::numeric_limits<float>::max();
            if (!valid) fail(fmt::format("\"{:.40}\" is not a finite number", words[i]));
            position[static_cast<int>(i) - 1] = static_cast<float>(value);
        }
        if (positions_.size() > max_model_elements) {
            fail(fmt::format("there are more than {} vertices", max_model_elements));
        }
    }

    void add_face(const std::vector<std::string_view>& words) {
        const size_t corners = words.size() - 1;
        if (corners < 3 || corners > max_face_corners) {
            fail(fmt::format("a face has {} corners, not from 3 to {}", corners, max_face_corners));
        }
        for (size_t i = 1; i <= corners; ++i) {
            int64_t vertex = 0;
            if (!parse_number(words[i].substr(0, words[i].find('/')), vertex) || vertex == 0 ||
                vertex < -std::ssize(positions_)) {
                fail(fmt::format("\"{:.40}\" names no vertex", words[i]));
            }
            if (vertex < 0) vertex += std::ssize(positions_) + 1;
            if (vertex > highest_) {
                highest_ = vertex;
                highest_line_ = line_;
            }
            corners_.push_back(static_cast<uint32_t>(vertex - 1));
        }
        face_sizes_.push_back(static_cast<uint32_t>(corners));
        triangles_ += corners - 2;
        if (triangles_ > max_model_elements) fail(fmt::format("there are more than {} triangles", max_model_elements));
    }

    const std::filesystem::path& path_;
    std::optional<ObjAppearance> appearance_;
    std::vector<glm::vec3> positions_;
    std::vector<uint32_t> corners_;
    std::vector<uint32_t> face_sizes_;
    size_t line_ = 0;
    size_t triangles_ = 0;
    int64_t highest_ = 0;  ///< the highest vertex that a face names, from 1
    size_t highest_line_ = 0;
};

}  // namespace

Model read_obj(const std::filesystem::path& path, std::string_view text, ModelContent content) {
    return ObjReader(path, text, content).model();
}

}  // namespace brasa::formats
