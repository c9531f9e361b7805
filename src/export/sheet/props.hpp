// The solid things of a scene: models, and colliders that are visible.
#pragma once

#include "scene/evaluate.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sheet {

/// Whether the node has triangles of its own to draw.
bool is_prop(const scene::Node& node);

class Prop {
public:
    /// The node's model must outlive it. An unknown name in `hide` is an error that lists the parts.
    Prop(const scene::Node& node, int most_paints);

    [[nodiscard]] sprite::PlacedMesh placed(const scene::NodeState& state) const;

    [[nodiscard]] const formats::Model& model() const { return model_; }

private:
    formats::Model primitive_;  ///< at its first size
    const formats::Model& model_;
    sprite::Mesh mesh_;
};

}  // namespace brasa::sheet
