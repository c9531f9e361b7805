// `brasa studio`. The editor is another program, so that this one needs no window system.
#include "base/error.hpp"
#include "commands.hpp"
#include "os/child_process.hpp"
#include "os/environment.hpp"

namespace brasa::cli {

void studio(const Arguments& arguments) {
    std::vector<std::string> words{(os::program_folder() / "brasa-studio").string()};
    if (!arguments.device.empty()) words.insert(words.end(), {"--device", arguments.device});
    for (const std::string& assignment : arguments.overrides) words.insert(words.end(), {"--set", assignment});
    if (!arguments.scene.empty()) words.insert(words.end(), {"--", arguments.scene});
    try {
        os::replace_process(words);
    } catch (const std::system_error& error) {
        fail(BRASA_ERROR_ARGUMENT, "cannot start the studio, {}: {}", words.front(), error.code().message());
    }
}

}  // namespace brasa::cli
