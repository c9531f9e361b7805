// A sprite sheet's files, for the command line and the studio.
#pragma once

#include "export/side_files.hpp"
#include "formats/image/png.hpp"
#include "os/atomic_file.hpp"
#include "scene/text.hpp"
#include "sprite/sheet_files.hpp"

namespace brasa::sheet {

class SpriteOutput {
public:
    struct Extras {
        bool gif = false, godot = false;
    };
    struct Result {
        std::vector<std::string> files, warnings;
    };

    /// Throws now what write() would throw after long work.
    SpriteOutput(const std::filesystem::path& image, Extras extras, const host::Inputs& inputs)
        : image_(checked_name(image)), extras_(extras), files_(image, inputs), replaced_{beside(".json")} {
        if (extras.gif) replaced_.push_back(beside(".gif"));
        for (const std::filesystem::path& path : replaced_) files_.reserve(path);
        if (extras.godot) files_.reserve_editable(beside(".tres"));
    }

    Result write(const sprite::Sheet& sheet) {
        const std::string name = image_.filename().string();
        files_.write(replaced_, [&] {
            // The preview is the likeliest to fail, and an old sheet should not be left with new frames in its JSON.
            if (extras_.gif) sprite::write_preview(beside(".gif"), sheet);
            os::AtomicFile json(beside(".json"));
            json.write(sprite::aseprite_json(sheet, name));
            formats::write_png(image_, sheet.image);
            json.commit();
        });
        if (extras_.godot) files_.write_editable(beside(".tres"), sprite::godot_sprite_frames(sheet, name));
        return {files_.take_written(), files_.take_warnings()};
    }

private:
    static std::filesystem::path checked_name(const std::filesystem::path& image) {
        if (scene::lower_case(image.extension().string()) != ".png")
            os::fail_to_write(image, "a sheet's name must end in .png; --gif adds a preview");
        return image;
    }

    [[nodiscard]] std::filesystem::path beside(const char* extension) const {
        return std::filesystem::path(image_).replace_extension(extension);
    }

    std::filesystem::path image_;
    Extras extras_;
    exports::SideFiles files_;
    std::vector<std::filesystem::path> replaced_;  ///< the side files that the sheet is wrong without
};

}  // namespace brasa::sheet
