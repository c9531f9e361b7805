// `brasa studio`. The editor is another program, so that this one needs no window system.
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.hpp"
#include "commands.hpp"

namespace brasa::cli {

void studio(const Arguments& arguments) {
    std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe").replace_filename("brasa-studio")};
    if (!arguments.device.empty()) words.insert(words.end(), {"--device", arguments.device});
    for (const std::string& assignment : arguments.overrides) words.insert(words.end(), {"--set", assignment});
    if (!arguments.scene.empty()) words.insert(words.end(), {"--", arguments.scene});
    std::vector<char*> pointers(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    execv(pointers.front(), pointers.data());
    fail(BRASA_ERROR_ARGUMENT, "cannot start the studio, {}: {}", words.front(),
         std::generic_category().message(errno));
}

}  // namespace brasa::cli
