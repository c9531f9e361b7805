// History, files, recovery, and reading a scene again as it and its files change.
#include "model/document.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "model/exports.hpp"
#include "model/recovery.hpp"
#include "model/scene_cache.hpp"
#include "support/files.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;
using test::error_of, test::read_file, test::TempDir;
using testing::HasSubstr, testing::IsEmpty, testing::SizeIs;

/// With a later date, since a file system's clock may not tick between two writes.
void rewrite(const TempDir& folder, const char* name, std::string_view bytes) {
    const fs::file_time_type before = fs::last_write_time(folder / name);
    fs::last_write_time(folder.write(name, bytes), before + std::chrono::seconds(1));
}

TEST(StudioDocument, UndoesAndRedoesAndADragIsOneStep) {
    Document document("new", "a");
    document.edit("b", "First");
    for (const char* text : {"c", "d", "e"}) document.edit(text, "Drag", 7);
    EXPECT_EQ(document.undone_next(), "Drag");
    document.undo();
    EXPECT_EQ(document.text(), "b");
    document.undo();
    document.undo();
    EXPECT_EQ(document.text(), "a");
    EXPECT_FALSE(document.has_unsaved_changes());
    document.redo();
    document.redo();
    EXPECT_EQ(document.text(), "e");
    document.undo();
    document.edit("f", "Another drag", 7);
    EXPECT_EQ(document.redone_next(), "");
    document.edit("b", "Another drag", 7);
    EXPECT_EQ(document.undone_next(), "First");
}

TEST(StudioDocument, SavesInTheMannerOfTheFile) {
    const TempDir folder;
    const fs::path path = folder.write("огонь.toml", "\xEF\xBB\xBF# é\r\nformat = 1\r\n");
    Document document = Document::open(path);
    document.edit(document.text() + "[gas.a]\n", "Add");
    document.save_as(path);
    EXPECT_EQ(read_file(path), "\xEF\xBB\xBF# é\r\nformat = 1\r\n[gas.a]\r\n");
    EXPECT_FALSE(document.has_unsaved_changes());
    EXPECT_FALSE(document.follow_file());
}

TEST(StudioDocument, AFailedSaveChangesNothing) {
    const TempDir folder;
    Document document("new", "format = 1\n");
    document.edit("format = 1\n[gas.a]\n", "Add");
    EXPECT_THAT(error_of([&] { document.save_as(folder.write("file", "") / "a.toml"); }), HasSubstr("cannot write"));
    EXPECT_TRUE(document.has_unsaved_changes());
    EXPECT_EQ(document.path(), "");
}

TEST(StudioDocument, InAnotherFolderItNamesTheSameFilesEvenAfterUndo) {
    const TempDir folder;
    const std::string text = "volume.a.source = 'puff'\nvolume.b.source = 'vdb\\b_####.vdb' # ours\n";
    Document document = Document::open(folder.write("one/s.toml", text));
    document.edit(text + "[gas.c]\n", "Add");
    document.save_as(folder / "two/s.toml");
    const std::string moved = "volume.a.source = 'puff'\nvolume.b.source = \"../one/vdb/b_####.vdb\" # ours\n";
    EXPECT_EQ(read_file(folder / "two/s.toml"), moved + "[gas.c]\n");
    document.undo();
    EXPECT_EQ(document.text(), moved);
    document.redo();
    EXPECT_FALSE(document.has_unsaved_changes());
}

TEST(StudioDocument, FollowsItsFileButNeverOverUnsavedChanges) {
    const TempDir folder;
    Document document = Document::open(folder.write("s.toml", "a = 1"));
    rewrite(folder, "s.toml", "a = 2");
    EXPECT_TRUE(document.follow_file());
    EXPECT_EQ(document.text(), "a = 2");
    EXPECT_FALSE(document.has_unsaved_changes());

    document.edit("a = 3", "Mine");
    rewrite(folder, "s.toml", "a = 4");
    EXPECT_FALSE(document.follow_file());
    EXPECT_TRUE(document.has_conflict());
    EXPECT_EQ(document.text(), "a = 3");
    document.resolve_conflict(/*take_file=*/true);
    EXPECT_EQ(document.text(), "a = 4");
    document.undo();
    EXPECT_EQ(document.text(), "a = 3");
}

TEST(StudioDocument, IsNotSavedOverAnotherProgramsChangeUntilThatIsChosen) {
    const TempDir folder;
    Document document = Document::open(folder.write("s.toml", "a = 1"));
    document.edit("a = 2", "Mine");
    rewrite(folder, "s.toml", "a = 3");
    EXPECT_THAT(error_of([&] { document.save_as(folder / "s.toml"); }), HasSubstr("another program changed it"));
    EXPECT_EQ(read_file(folder / "s.toml"), "a = 3");
    document.resolve_conflict(/*take_file=*/false);
    document.save_as(folder / "s.toml");
    EXPECT_EQ(read_file(folder / "s.toml"), "a = 2");
}

TEST(StudioDocument, WhoseFileIsGoneHasUnsavedChanges) {
    const TempDir folder;
    Document document = Document::open(folder.write("s.toml", "a = 1"));
    fs::remove(folder / "s.toml");
    EXPECT_FALSE(document.follow_file());
    EXPECT_EQ(document.text(), "a = 1");
    EXPECT_TRUE(document.has_unsaved_changes());
    folder.write("s.toml", "a = 2");
    EXPECT_TRUE(document.follow_file());
    EXPECT_FALSE(document.has_unsaved_changes());
}

TEST(StudioRecovery, OffersOnlyWhatAStudioThatEndedLeftUnsaved) {
    const TempDir folder;
    const Recovery next(folder / "state");
    Document document = Document::open(folder.write("火.toml", "a = 1"));
    {
        Recovery running(folder / "state");
        document.edit("a = 2", "Change");
        running.keep(&document);
        EXPECT_THAT(next.autosaves(), IsEmpty());
    }
    ASSERT_THAT(next.autosaves(), SizeIs(1));
    const Document recovered = next.autosaves()[0].document();
    EXPECT_EQ(recovered.text(), "a = 2");
    EXPECT_EQ(recovered.path(), folder / "火.toml");
    EXPECT_TRUE(recovered.has_unsaved_changes());
    EXPECT_FALSE(recovered.has_conflict());
    fs::last_write_time(folder.write("火.toml", "a = 3"), fs::file_time_type::clock::now() + std::chrono::hours(1));
    EXPECT_TRUE(next.autosaves()[0].document().has_conflict());
    fs::remove(folder / "火.toml");
    EXPECT_EQ(next.autosaves()[0].document().text(), "a = 2");
    next.autosaves()[0].discard();

    Recovery running(folder / "state");
    running.keep(&document);
    document.save_as(folder / "saved.toml");
    running.keep(&document);
    EXPECT_THAT(folder.files(), testing::ElementsAre("saved.toml"));
}

void finish_reading(SceneCache& cache, const scene::SceneSource& source) {
    while (cache.update(source), !cache.loading().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

TEST(StudioSceneCache, KeepsFilesAndTheLastGoodSceneAndSeesAShaderChange) {
    const TempDir folder;
    const std::string shader = "void emit(inout Voxel voxel, float time, float dt) {\nvoxel.smoke = ";
    folder.write("e.glsl", shader + "1.0; }");
    scene::SceneSource source{"s.toml", "format = 1\n[emitter.e]\nshape = 'shader'\nsource = 'e.glsl'\n",
                              folder.path()};
    SceneCache cache;
    cache.update(source);
    EXPECT_EQ(cache.loading(), "e.glsl");
    finish_reading(cache, source);
    const auto spirv = [&] { return std::ranges::find(cache.scene()->nodes, "e", &scene::Node::name)->spirv; };
    const std::vector<uint32_t> first = spirv();

    source.text += "fuel = 2\n";
    EXPECT_TRUE(cache.update(source));
    EXPECT_EQ(cache.loading(), "");
    cache.check_files();
    EXPECT_FALSE(cache.update(source));

    rewrite(folder, "e.glsl", shader + "oops; }");
    cache.check_files();
    finish_reading(cache, source);
    EXPECT_THAT(cache.fault(), HasSubstr("e.glsl:2"));
    EXPECT_EQ(spirv(), first);

    rewrite(folder, "e.glsl", shader + "2.0; }");
    cache.check_files();
    finish_reading(cache, source);
    EXPECT_EQ(cache.fault(), "");
    EXPECT_NE(spirv(), first);
}

TEST(StudioExports, TheCommandIsQuotedForAShell) {
    EXPECT_EQ(command_line({.kind = ExportKind::vdb, .output = "a b/it's_####.vdb", .gas = "$x"}, "-s.toml", ""),
              R"(brasa bake ./-s.toml -o 'a b/it'\''s_####.vdb' '--gas=$x')");
}

TEST(StudioExports, AnEmptySceneIsRefusedInTheStudiosOwnTerms) {
    const TempDir folder;
    const auto refusal_of = [&](ExportKind kind, const char* name) {
        return error_of([&] {
            run_export({.kind = kind, .output = folder / name}, {.label = "new", .text = "format = 1\n"}, "", {});
        });
    };
    EXPECT_THAT(refusal_of(ExportKind::vdb, "a.vdb"), HasSubstr("add a gas or a liquid from the + menu"));
    EXPECT_THAT(refusal_of(ExportKind::animation, "a.gif"), HasSubstr("or a volume from the + menu"));
    EXPECT_THAT(refusal_of(ExportKind::flipbook, "a.png"), HasSubstr("or a volume from the + menu"));
    EXPECT_THAT(folder.files(), IsEmpty());
}

TEST(StudioExports, GiveTheWarningsOfTheCommandLine) {
    const TempDir folder;
    const scene::SceneSource source{.label = "s", .text = "format = 1\nvolume.v = { source = 'puff', thickness = 10 }"};
    const std::string notice =
        run_export({.kind = ExportKind::sprite, .output = folder / "a.png"}, source, "", [](double) {});
    EXPECT_THAT(notice, testing::StartsWith(std::string(warning_mark) + "every frame is empty"));
    EXPECT_THAT(notice, testing::EndsWith("\nAlso wrote a.json"));
}

TEST(StudioExports, KeepInputsAndTheUsersSideFiles) {
    const TempDir folder;
    const scene::SceneSource source{.label = "s.toml", .text = "format = 1\ngas.fire = {}\n", .folder = folder.path()};
    folder.write("s.toml", source.text);
    folder.write("a.json", "mine");
    const auto refusal_of = [&](ExportKind kind, const char* name) {
        return error_of([&] { run_export({.kind = kind, .output = folder / name}, source, "", {}); });
    };
    for (const char* link : {"s.png", "s.vdb"}) fs::create_symlink("s.toml", folder / link);
    for (const ExportKind kind : {ExportKind::animation, ExportKind::vdb, ExportKind::flipbook, ExportKind::sprite})
        EXPECT_THAT(refusal_of(kind, kind == ExportKind::vdb ? "s.vdb" : "s.png"), HasSubstr("an input of this run"));
    for (const ExportKind kind : {ExportKind::flipbook, ExportKind::sprite})
        EXPECT_THAT(refusal_of(kind, "a.png"), HasSubstr("a.json: Brasa has no record"));
    EXPECT_EQ(read_file(folder / "s.toml"), source.text);
    EXPECT_EQ(read_file(folder / "a.json"), "mine");
}

}  // namespace
}  // namespace brasa::studio
