// A colour in 32 bits, as RGB9E5 has it: three mantissas of 9 bits, and one exponent.

uint pack_shared_exponent(vec3 colour) {
    colour = clamp(colour, 0, 6e4);
    // A little over the largest, so that no mantissa rounds up to 512.
    int exponent = max(int(floatBitsToUint(1.001 * largest(colour)) >> 23) - 111, 0);
    uvec3 bits = uvec3(colour * exp2(float(24 - exponent)) + 0.5);
    return bits.r | bits.g << 9 | bits.b << 18 | uint(exponent) << 27;
}

vec3 unpack_shared_exponent(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 9, 18) & 511u) * exp2(float(bits >> 27) - 24);
}
