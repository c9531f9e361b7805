// `brasa sweep`: an export for each combination of settings, here or on a Dask cluster.
#pragma once

#include "export/job.hpp"

namespace brasa::sweep {

struct Sweep {
    std::string scene;                         ///< as on the command line
    std::optional<scene::SceneSource> source;  ///< in place of what that names
    std::vector<std::string> overrides;        ///< each NODE.KEY=VALUE
    std::vector<std::string> varied;           ///< each NODE.KEY=A,B,C
    std::vector<std::string> export_words;     ///< a command and its flags, without the scene; none renders a GIF
    bool draft = false;
    std::filesystem::path folder;
    std::vector<std::string> devices;
    std::string scheduler;  ///< Dask's address; empty for this machine
    std::string python;     ///< the program that has Dask; empty for BRASA_PYTHON, or else the system's

    /// Checks every take before it begins one. If some fail, it makes the rest, and then throws.
    void run(exports::Listener& listener) const;
};

}  // namespace brasa::sweep
