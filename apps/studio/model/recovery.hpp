// Copies of unsaved changes, which outlive a crash.
#pragma once

#include "model/document.hpp"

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

    /// Touches nothing until there is something to keep.
    explicit Recovery(std::filesystem::path folder);

    /// Leaves the copy, since an error may be what ends the program.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    /// Writes the copy if the document has changed since; removes it if nothing is unsaved, or there is no document.
    void keep(const Document* document);

    /// The newest first.
    [[nodiscard]] std::vector<LostWork> lost_work() const;

private:
    void claim_name();
    void release();

    std::filesystem::path folder_;
    std::filesystem::path lock_path_;
    int lock_ = -1;  ///< held while this program lives, which tells others that the copy is not lost
    std::string kept_;
};

}  // namespace brasa::studio
