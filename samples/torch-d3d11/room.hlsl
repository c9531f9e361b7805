// Matt stone, lit by Brasa's light grid and a little sky.
cbuffer Mesh : register(b0) {
    float4x4 world_to_clip;
    float4x3 model;
    float4 glow;
};
cbuffer Frame : register(b1) {
    float4 flame, grid_low, grid_high;
};
Texture3D<float4> firelight : register(t0);
SamplerState blended : register(s0);

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 colour : COLOR;
};

Surface vertex(float3 position : POSITION, float3 normal : NORMAL, float4 colour : COLOR) {
    Surface surface;
    surface.position = mul(float4(position, 1), model);
    surface.normal = mul(float4(normal, 0), model);
    surface.colour = colour;
    surface.clip = mul(world_to_clip, float4(surface.position, 1));
    return surface;
}

float masonry(float3 position, float3 facing) {
    bool level = abs(facing.y) > 0.9;
    float2 size = level ? float2(0.7, 0.7) : float2(0.6, 0.32);
    float2 block = (level ? position.xz : float2(position.x + position.z, position.y)) / size;
    block.x += 0.5 * floor(block.y);
    float2 to_joint = (0.5 - abs(frac(block) - 0.5)) * size;
    float shade = 0.7 + 0.3 * frac(437.585 * sin(dot(floor(block), float2(12.99, 78.23))));
    return lerp(0.35, shade, smoothstep(0.003, 0.018, min(to_joint.x, to_joint.y)));
}

float4 pixel(Surface surface) : SV_Target {
    float3 facing = normalize(surface.normal);
    float3 place = (surface.position - grid_low.xyz) / (grid_high.xyz - grid_low.xyz);
    // The grid holds what a surface that faces the fire shows.
    float slant = saturate(dot(facing, normalize(flame.xyz - surface.position)));
    float3 light = slant * firelight.SampleLevel(blended, place, 0).rgb + float3(0.011, 0.015, 0.025);
    float3 albedo = surface.colour.rgb * lerp(1, masonry(surface.position, facing), surface.colour.a);
    return float4(albedo * light + glow.rgb, 1);
}
