// A set of list indices is a shared array of bits, so it is walked in the same order every time.
#ifndef BRASA_GPU_SETS_GLSL
#define BRASA_GPU_SETS_GLSL

// Its spare word keeps its type apart from a buffer's array, whose stride the optimiser would give to both.
#define SET_WORDS(count) ((count) / 32 + 1)

#define CLEAR_SET(set) \
    if (gl_LocalInvocationIndex < set.length()) set[gl_LocalInvocationIndex] = 0;

// Needs a barrier before and after. `test` is an expression of `index`.
#define FILL_SET(set, count, test)                                                \
    for (uint index = gl_LocalInvocationIndex; index < (count);                   \
         index += gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) { \
        if (test) atomicOr(set[index >> 5], 1u << (index & 31));                  \
    }

#define FOR_EACH_IN_SET(set, count, index)                                        \
    for (uint word = 0; word * 32 < (count); ++word)                              \
        for (uint rest = set[word], index = word * 32 + findLSB(rest); rest != 0; \
             rest &= rest - 1, index = word * 32 + findLSB(rest))

#endif
