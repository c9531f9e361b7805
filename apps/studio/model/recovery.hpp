// Autosaves of unsaved changes, for recovery after a crash.
#pragma once

#include "model/document.hpp"
#include "os/locked_file.hpp"

namespace brasa::studio {

/// An autosave left by a studio that is no longer running.
struct Autosave {
    std::filesystem::path copy;
    std::string title;
    std::filesystem::path path;  ///< of its scene file, if it had one
    std::string text;

    /// Opens the scene with the changes as an unsaved edit. It has a conflict if its file is newer than the autosave.
    [[nodiscard]] Document document() const;
    void discard() const;
};

class Recovery {
public:
    /// brasa/recovery in the user's folder for state.
    static std::filesystem::path usual_folder();

    /// Writes nothing yet. The destructor leaves the autosave in place, since an error may be ending the program.
    explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Writes the autosave if the document has changed. Removes it if there is no document, or nothing is unsaved.
    void keep(const Document* document);

    /// The newest first.
    [[nodiscard]] std::vector<Autosave> autosaves() const;

private:
    void claim_name();
    void release();

    std::filesystem::path folder_;
    std::optional<os::LockedFile> lock_;  ///< tells other studios that this one is still running
    std::string kept_;
};

}  // namespace brasa::studio
