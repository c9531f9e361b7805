// Observers of file reads and writes, so that an export can track its files with no help from each reader or writer.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "os/paths.hpp"

namespace brasa::os {

/// Collects the files that the thread which made it reads while it lives, and those that helpers read for that thread.
class ReadWatch {
public:
    /// Stands for a thread. MinGW cannot link an inline thread_local std::thread::id.
    using Reader = const void*;

    /// While it lives, this thread's reads count as those of `employer`, a value of reader().
    class Helper {
    public:
        explicit Helper(Reader employer) : former_(std::exchange(reading_for, employer)) {}
        ~Helper() { reading_for = former_; }
        Helper(const Helper&) = delete;
        Helper& operator=(const Helper&) = delete;

    private:
        Reader former_;
    };

    /// The thread that this one reads for.
    static Reader reader() { return reading_for != nullptr ? reading_for : static_cast<Reader>(&reading_for); }

    ReadWatch() {
        const std::scoped_lock lock(mutex);
        living.push_back(this);
    }
    ~ReadWatch() {
        const std::scoped_lock lock(mutex);
        std::erase(living, this);
    }
    ReadWatch(const ReadWatch&) = delete;
    ReadWatch& operator=(const ReadWatch&) = delete;

    /// regular_file_size() calls it, and every reader of a format calls that.
    static void note(const std::filesystem::path& path) {
        const std::optional<FileId> id = id_of(path);
        if (!id) return;
        const std::scoped_lock lock(mutex);
        for (ReadWatch* watch : living) {
            if (watch->thread_ == reader()) watch->files_.try_emplace(*id, path);
        }
    }

    /// The name under which that file was read, if it was.
    [[nodiscard]] std::optional<std::filesystem::path> find(const std::filesystem::path& path) const {
        const std::optional<FileId> id = id_of(path);
        const std::scoped_lock lock(mutex);
        const auto found = id ? files_.find(*id) : files_.end();
        return found != files_.end() ? std::optional(found->second) : std::nullopt;
    }

    [[nodiscard]] std::map<FileId, std::filesystem::path> files() const {
        const std::scoped_lock lock(mutex);
        return files_;
    }

private:
    static inline std::mutex mutex;
    static inline std::vector<ReadWatch*> living;
    static inline thread_local Reader reading_for = nullptr;

    Reader thread_ = reader();
    std::map<FileId, std::filesystem::path> files_;
};

/// While it lives, its listener is called for each AtomicFile that this thread commits, just before the rename.
class CommitWatch {
public:
    /// `descriptor` holds the new contents. If it throws, the older file stays.
    using Listener = std::function<void(const std::filesystem::path& path, int descriptor)>;

    explicit CommitWatch(Listener listener) : listener_(std::move(listener)), outer_(std::exchange(current, this)) {}
    ~CommitWatch() { current = outer_; }
    CommitWatch(const CommitWatch&) = delete;
    CommitWatch& operator=(const CommitWatch&) = delete;

    static void note(const std::filesystem::path& path, int descriptor) {
        if (current != nullptr) current->listener_(path, descriptor);
    }

private:
    static inline thread_local const CommitWatch* current = nullptr;

    Listener listener_;
    const CommitWatch* outer_;
};

}  // namespace brasa::os
