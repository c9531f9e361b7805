#include <gmock/gmock.h>

#include "formats/frame_name.hpp"
#include "os/atomic_file.hpp"
#include "support/files.hpp"
#include "support/size_limit.hpp"

namespace brasa::formats {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(AtomicFile, MakesFoldersAndShowsNothingUntilItIsWhole) {
    const test::TempDir folder;
    const fs::path path = folder / "a/불 b/c.txt";
    os::AtomicFile file(path);
    file.write("one ");
    file.write("two");
    EXPECT_FALSE(fs::exists(path));
    file.commit();
    EXPECT_EQ(test::read_file(path), "one two");
    EXPECT_THAT(folder.files(), ElementsAre("a/불 b/c.txt"));
}

TEST(AtomicFile, LeavesTheOlderFileWhenAbandonedOrWhenTheDiskFills) {
    const test::TempDir folder;
    const fs::path path = folder.write("a.txt", "old");
    os::AtomicFile(path).write("new");
    EXPECT_EQ(error_of([&] {
                  const test::SizeLimit limit(100);
                  os::write_file(path, std::string(200, 'x'));
              }),
              "cannot write " + path.string() + ": File too large");
    EXPECT_EQ(test::read_file(path), "old");
    EXPECT_THAT(folder.files(), ElementsAre("a.txt"));
}

TEST(AtomicFile, WritesThroughALinkAndKeepsPermissions) {
    const test::TempDir folder;
    const fs::path real = folder.write("real/a.txt", "old");
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(real, private_file);
    fs::create_symlink("real/a.txt", folder / "link.txt");
    os::write_file(folder / "link.txt", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link.txt"));
    EXPECT_EQ(test::read_file(real), "new");
    EXPECT_EQ(fs::status(real).permissions(), private_file);
}

TEST(AtomicFile, TakesTheLongestName) {
    const test::TempDir folder;
    os::write_file(folder / std::string(255, 'n'), "text");
    EXPECT_EQ(test::read_file(folder / std::string(255, 'n')), "text");
}

TEST(CheckWritable, NamesThePathAndTheCause) {
    const test::TempDir folder;
    folder.write("file", "");
    const std::vector<std::pair<fs::path, std::string>> cases{
        {folder.path(), "it is a folder"},
        {folder / "new/", "it is a folder"},
        {folder / "file/a.png", "Not a directory"},
        {folder / "new" / std::string(256, 'n'), "File name too long"},
        {"/proc/brasa/a.png", "cannot make the folder /proc/brasa"},
        {"/proc/a.png", "its folder takes no new files"},
        {"/dev/full", "No space left on device"}};
    for (const auto& item : cases) {
        EXPECT_THAT(error_of([&] { os::check_writable(item.first); }),
                    testing::AllOf(HasSubstr(item.first.string()), HasSubstr(item.second)));
    }
    EXPECT_THAT(folder.files(), ElementsAre("file"));
}

TEST(CheckWritable, LeavesNoFile) {
    const test::TempDir folder;
    os::check_writable(folder / "new/a.png");
    EXPECT_THAT(folder.files(), IsEmpty());
}

TEST(FrameName, FillsTheLastRunInTheFilesName) {
    EXPECT_EQ(frame_path("out/a_####.png", 1), "out/a_0001.png");
    EXPECT_EQ(frame_path("#.png", 12), "12.png");
    EXPECT_EQ(frame_path("a##", 123), "a123");
    EXPECT_EQ(frame_path("C#/take#2_{}%d_###.vdb", 7), "C#/take#2_{}%d_007.vdb");
    EXPECT_EQ(frame_path("C#/a.png", 7), "C#/a.png");
    EXPECT_TRUE(has_frame_number("a_#.png"));
    EXPECT_FALSE(has_frame_number("C#/a.png"));
}

}  // namespace
}  // namespace brasa::formats
