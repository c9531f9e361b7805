// A parsed glTF file, with checked access. tinygltf itself trusts every index, offset and count.
#pragma once

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <filesystem>
#include <span>

#include "formats/model/model.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

/// A null value if there is none. tinygltf's own Get() asserts that the value is an object.
const tinygltf::Value& member(const tinygltf::Value& object, const char* key);
const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* name);

/// An index that an extension holds; -1 if it is absent or no whole number.
inline int index_in(const tinygltf::Value& value) {
    return value.IsInt() ? value.GetNumberAsInt() : -1;
}

/// What a normalized 1 is stored as.
double largest_level(int component_type);

class GltfFile {
public:
    /// Refuses a file that needs an unknown extension for that content.
    GltfFile(std::filesystem::path path, std::string bytes, ModelContent content);

    [[nodiscard]] const tinygltf::Model& document() const { return document_; }

    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        os::fail_to_read(path_, fmt::format(format, std::forward<Args>(args)...));
    }

    template <typename Item>
    [[nodiscard]] const Item& at(const std::vector<Item>& items, int index, const char* kind) const {
        if (index < 0 || index >= std::ssize(items)) fail("it names {} {}, but has {}", kind, index, items.size());
        return items[static_cast<size_t>(index)];
    }

    /// An accessor's finite values, `width` for each element.
    std::vector<float> floats(int accessor, size_t width);
    std::vector<uint32_t> integers(int accessor, size_t width);

    [[nodiscard]] std::string_view view_bytes(int index) const;

    /// Counts values against a limit, since a small file can name the same data any number of times.
    void spend(size_t values);

private:
    /// Where an array of elements lies in a buffer view.
    struct Layout {
        int view;
        size_t offset;
        int component_type;
        size_t width;
        size_t count;
    };

    std::vector<double> values(int index, size_t width);
    [[nodiscard]] std::vector<double> decode(int accessor, const Layout& layout) const;

    std::filesystem::path path_;
    tinygltf::Model document_;
    size_t spent_ = 0;
};

}  // namespace brasa::formats
