#include "formats/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "os/file_watch.hpp"

namespace brasa::formats {

void in_parallel(size_t count, const std::function<void(size_t)>& work) {
    tbb::parallel_for(size_t{0}, count, [&work, reader = os::ReadWatch::reader()](size_t index) {
        const os::ReadWatch::Helper helper(reader);
        work(index);
    });
}

void in_parallel(size_t count, const std::function<void(double)>& progress, const std::function<void(size_t)>& work) {
    const auto batch = 4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    for (size_t first = 0; first < count; first += batch) {
        const size_t end = std::min(first + batch, count);
        in_parallel(end - first, [&](size_t index) { work(first + index); });
        progress(static_cast<double>(end) / static_cast<double>(count));
    }
}

struct Background::Tasks {
    tbb::task_group group;
};

Background::Background() : tasks_(std::make_unique<Tasks>()) {}

Background::~Background() {
    tasks_->group.wait();
}

void Background::start(std::function<void()> work) {
    tasks_->group.run(std::move(work));
}

}  // namespace brasa::formats
