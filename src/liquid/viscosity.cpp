#include "liquid/viscosity.hpp"

#include <algorithm>
#include <cmath>

#include "library_kernels.hpp"

namespace brasa::liquid {

using gpu::sampled, gpu::storage;

void diffuse(const Passes& passes, const ViscousFields& fields, float diffusion, bool is_hot) {
    const gpu::Commands& commands = passes.commands;
    ViscosityArgs args{.diffusion = std::min(diffusion, most_diffusion),
                       .stiffest = std::min(diffusion * (is_hot ? stiffening : 1), most_diffusion)};
    commands.pass("viscosity");
    commands.bind({sampled(0, fields.gathered), sampled(2, fields.contents), storage(0, fields.weights)});
    passes.for_each_voxel(spirv::weigh_viscosity, args);
    commands.bind({sampled(0, fields.weights), sampled(2, fields.velocity), sampled(3, fields.contents),
                   storage(0, fields.pulls), storage(1, fields.result)});
    passes.for_each_voxel(spirv::start_viscosity, args);

    // The scaled equations have eigenvalues from `lowest` to 1. These iterations leave about a tenth of the error.
    const float lowest = 1 / (1 + (24 + 12 * BULK_VISCOSITY) * args.stiffest);
    const float spread = (1 - lowest) / (1 + lowest);
    const int count = 2 * static_cast<int>(std::ceil(0.75F / std::sqrt(lowest)));
    args.gain = 2 / (1 + lowest);
    commands.bind({sampled(3, fields.pulls), sampled(6, fields.accelerated)});
    for (int i = 0; i < count; ++i) {
        args.momentum = i == 0 ? 1 : 1 / (1 - spread * spread * (i == 1 ? 2 : args.momentum) / 4);
        args.is_first = i == 0 ? 1 : 0;
        args.is_last = i == count - 1 ? 1 : 0;
        commands.bind({sampled(2, i % 2 == 0 ? fields.result : fields.velocity),
                       storage(0, i % 2 == 0 ? fields.velocity : fields.result)});
        passes.for_each_voxel(spirv::relax_viscosity, args);
    }
}

}  // namespace brasa::liquid
