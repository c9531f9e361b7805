// One system's particles. Each newborn takes the slot after the last one's, so runs repeat and the oldest give way.
#pragma once

#include "gpu/state.hpp"
#include "particles/particle_data.h"

namespace brasa::particles {

class Ring {
public:
    Ring(gpu::Device& device, uint32_t size);

    [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
    [[nodiscard]] uint32_t size() const { return size_of(buffer_); }

    /// The size that it has from its next step on.
    [[nodiscard]] uint32_t next_size() const { return size_of(next_ ? next_ : buffer_); }

    /// The slots that have been written, from the first.
    [[nodiscard]] uint32_t used() const { return used_; }

    /// Allocates now. The next ready() moves the newest particles over.
    void resize(uint32_t size);

    /// Among a step's uploads.
    void ready(const gpu::Commands& commands);

    /// Returns the first of that many slots, which wrap round. The count is at most size().
    uint32_t take(uint32_t count);

    void clear();

    /// It is cleared if its buffer was readied in that recording or a later one.
    void forget_from(uint64_t recording);

    /// Before a state is restored whose section "particles" has that many bytes.
    void expect(uint64_t saved_bytes);
    void visit_state(gpu::StateVisitor& state);

private:
    static uint32_t size_of(const gpu::Buffer& buffer) { return static_cast<uint32_t>(buffer.size() / sizeof(Spark)); }
    [[nodiscard]] gpu::Buffer make(uint32_t size) const;

    /// Drops a buffer that recorded commands may use.
    void retire(gpu::Buffer buffer);

    gpu::Device* device_;
    gpu::Buffer buffer_, next_;
    gpu::Buffer restored_;  ///< for a state whose ring has another size
    gpu::Buffer retired_;   ///< with no frames in flight, nothing else would keep it until those commands have run
    uint32_t head_ = 0, used_ = 0;
    uint64_t readied_in_ = 0;  ///< the recording; 0 while the buffer's contents are undefined
};

}  // namespace brasa::particles
