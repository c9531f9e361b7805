// Opens, saves and closes scenes without losing work. An action that fails posts a notice.
#pragma once

#include "model/exports.hpp"
#include "model/recent_files.hpp"
#include "model/recovery.hpp"
#include "ui/dialogs.hpp"
#include "ui/editor.hpp"

namespace brasa::studio {

class Session {
public:
    Session(Editor& editor, Viewport& viewport, Exports& exports, Dialogs& dialogs, Notices& notices)
        : editor_(editor), viewport_(viewport), exports_(exports), dialogs_(dialogs), notices_(notices) {}

    /// After an error that ends the program, this is the last chance to autosave.
    ~Session() { autosave(); }

    /// Autosaves, follows files and reports finished exports. Returns whether there is something new to show.
    bool poll();

    /// Takes a scene file, a preset's name, a VDB file or a model. Unlike the others, it throws.
    void open(const std::string& name, std::span<const std::string> overrides = {});
    void start(Document opened);
    void ask_to_open();
    void open_when_safe(const std::filesystem::path& path);
    [[nodiscard]] const std::vector<std::filesystem::path>& recent_files() const { return recent_.files(); }
    void start_empty();
    void close();
    void quit();
    [[nodiscard]] bool has_quit() const { return has_quit_; }

    /// Asks for a name if it must. `then` runs once the file is saved.
    void save(bool under_new_name, const std::function<void()>& then = {});

    /// Offers the next autosave that a crash left, if no dialog is open.
    void offer_recovery();

    /// Adds a node where the user is looking.
    void add(NewNode node);

    /// Opens a scene file, or adds the node or palette that another file holds.
    void take_file(const std::filesystem::path& path);
    void ask_to_add(const char* title, std::vector<std::string> extensions);

private:
    /// Runs the action now if nothing is unsaved, and otherwise asks first.
    void when_safe(const std::function<void()>& action);
    void recover(const Autosave& work);
    bool autosave();

    Editor& editor_;
    Viewport& viewport_;
    Exports& exports_;
    Dialogs& dialogs_;
    Notices& notices_;
    Recovery recovery_{Recovery::usual_folder()};
    std::vector<Autosave> autosaves_ = recovery_.autosaves();
    RecentFiles recent_{Recovery::usual_folder().parent_path() / "recent.txt"};
    bool has_quit_ = false;
};

}  // namespace brasa::studio
