#include "export/manifest.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "base/error.hpp"
#include "formats/checksum.hpp"
#include "formats/words.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;
using Entry = Manifest::Entry;

constexpr std::string_view heading = "# Brasa manifest 1: job, device, size, CRC-32 and name of each file written here";

/// The entry of this name is no file. It holds the job whose ranges are writing the output now.
constexpr const char* running_job = ".";

fs::path path_beside(const fs::path& output) {
    constexpr size_t longest_part = 240;  // a name may have 255 bytes
    return output.parent_path() / ('.' + output.filename().string().substr(0, longest_part) + ".brasa");
}

std::string line_of(const std::string& name, const Entry& entry) {
    return fmt::format("{:08x} {:08x} {} {:08x} {}\n", entry.job, entry.device, entry.size, entry.checksum, name);
}

/// The size and checksum of a file, given by its path or its descriptor.
std::optional<Entry> measure(const auto& file) {
    Entry entry;
    const bool is_read = os::read_in_parts(file, [&](std::string_view part) {
        entry.checksum = formats::checksum(std::as_bytes(std::span(part)), entry.checksum);
        entry.size += part.size();
    });
    return is_read ? std::optional(entry) : std::nullopt;
}

std::vector<Entry> of_same_size(const fs::path& file, std::vector<Entry> entries) {
    std::error_code error;
    const uint64_t size = fs::file_size(file, error);
    std::erase_if(entries, [&](const Entry& entry) { return error || entry.size != size; });
    return entries;
}

std::optional<Entry> latest_match(const fs::path& file, const std::vector<Entry>& entries) {
    const std::vector<Entry> likely = of_same_size(file, entries);
    const std::optional<Entry> found = likely.empty() ? std::nullopt : measure(file);
    if (!found) return std::nullopt;
    const auto match = std::ranges::find(likely.rbegin(), likely.rend(), found->checksum, &Entry::checksum);
    return match != likely.rend() ? std::optional(*match) : std::nullopt;
}

}  // namespace

Manifest::Manifest(const fs::path& output, uint32_t job, bool shared)
    : folder_(os::normal_path(output).parent_path()),
      job_(job),
      file_(path_beside(output), os::LockedFile::IfMissing::create) {
    const std::unique_lock held(file_, std::adopt_lock);
    const std::string text = file_.read();
    if (!heading.starts_with(text.substr(0, heading.size())))
        os::fail_to_write(file_.path(), "Brasa lists its files under that name, but this is no such list");
    parse(text);
    const auto running = entries_.find(running_job);
    const bool is_same_job = running != entries_.end() && running->second.back().job == job;
    if ((file_.is_claimed_by_another() && !is_same_job) || !file_.try_claim(shared))
        os::fail_to_write(output, "another run of Brasa is writing it now");

    if (text.size() < heading.size()) file_.append(heading.substr(text.size()));
    if (!text.ends_with('\n')) file_.append("\n");
    if (shared) append(running_job, {.job = job});
}

Manifest::~Manifest() {
    try {
        const std::scoped_lock lock(file_);
        if (!file_.is_claimed_by_another()) compact();
    } catch (const std::exception&) {
        // A list that is longer than it need be is still right.
    }
}

void Manifest::compact() {
    const std::string before = file_.read();
    parse(before);
    std::string lines;
    for (const auto& [name, entries] : entries_) {
        std::error_code missing;
        const fs::path file = folder_ / name;
        if (!fs::is_regular_file(file, missing)) continue;
        // After a kill or a failed write, the latest entry may not be the file that is there.
        const std::vector<Entry> likely = of_same_size(file, entries);
        lines +=
            line_of(name, likely.size() == 1 ? likely.front() : latest_match(file, likely).value_or(entries.back()));
    }
    const std::string text = fmt::format("{}\n{}", heading, lines);
    if (lines.empty()) {
        fs::remove(file_.path());
    } else if (text != before) {
        file_.clear();  // in place, since the locks belong to this file
        file_.append(text);
    }
}

void Manifest::parse(std::string_view text) {
    entries_.clear();
    while (!text.empty()) {
        std::istringstream line{std::string(formats::take_line(text))};
        Entry entry;
        std::string name;
        line >> std::hex >> entry.job >> entry.device >> std::dec >> entry.size >> std::hex >> entry.checksum;
        if (std::getline(line.ignore(), name)) entries_[name].push_back(entry);
    }
}

void Manifest::reload() {
    const std::scoped_lock in_process(mutex_);
    const std::scoped_lock between_runs(file_);
    parse(file_.read());
}

std::string Manifest::name_of(const fs::path& file) const {
    std::string name = os::normal_path(file).lexically_relative(folder_).generic_string();
    std::ranges::replace_if(
        name, [](char letter) { return letter == '\n' || letter == '\r'; }, '?');
    return name;
}

std::optional<Entry> Manifest::latest(const fs::path& file) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(name_of(file));
    return found != entries_.end() ? std::optional(found->second.back()) : std::nullopt;
}

bool Manifest::is_same(const fs::path& file, int descriptor) {
    const std::optional<Entry> entry = measure(descriptor);
    return entry && latest_match(file, {*entry});
}

std::vector<fs::path> Manifest::files() const {
    const std::scoped_lock lock(mutex_);
    std::vector<fs::path> files;
    for (const std::string& name : std::views::keys(entries_)) files.push_back(folder_ / name);
    return files;
}

std::optional<Entry> Manifest::verify(const fs::path& file) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(name_of(file));
    return found != entries_.end() ? latest_match(file, found->second) : std::nullopt;
}

void Manifest::append(const std::string& name, const Entry& entry) {
    file_.append(line_of(name, entry));
    entries_[name].push_back(entry);
}

void Manifest::record(const fs::path& file, Entry entry, uint32_t device) {
    entry.job = job_;
    entry.device = device;
    const std::scoped_lock in_process(mutex_);
    const std::scoped_lock between_runs(file_);
    append(name_of(file), entry);
}

void Manifest::add(const fs::path& file, int descriptor, uint32_t device) {
    const std::optional<Entry> entry = measure(descriptor);
    if (!entry) os::fail_to_write(file, std::generic_category().message(errno));
    record(file, *entry, device);
}

void Manifest::adopt(const fs::path& file) {
    if (const std::optional<Entry> entry = measure(file)) record(file, *entry, 0);
}

}  // namespace brasa::exports
