"""Makes the files beside it: blender --background --python make_in_blender.py -- FOLDER [MODEL.glb]

One character, exported as glTF and as FBX. With a MODEL, that is the character. Otherwise it is a textured post on
three bones, with a hat that hangs on the top one, a shape key and two clips.
"""

import math
import os
import sys
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer needs it


def material(name, colour, image=None):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    shader = made.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = colour
    if image:
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        made.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return made


def make_rig():
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    bones = rig.data.edit_bones
    bones.remove(bones[0])
    for level, name in enumerate(["hips", "chest", "head"]):
        bone = bones.new(name)
        bone.head, bone.tail = (0, 0, 0.6 * level), (0, 0, 0.6 * (level + 1))
        bone.parent = bones[level - 1] if level else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def make_body(rig):
    bpy.ops.mesh.primitive_cylinder_add(vertices=8, radius=0.25, depth=1.6, location=(0, 0, 0.8))
    body = bpy.context.object
    body.name = "body"
    bpy.ops.object.transform_apply()
    image = bpy.data.images.new("stripes.png", 2, 4)
    image.pixels = [1, 0, 0, 1] * 4 + [0, 1, 0, 1, 0, 0, 1, 1] + [1, 1, 0, 1] * 2
    image.filepath_raw = "stripes.png"
    image.file_format = "PNG"
    image.save()
    image.pack()
    os.remove("stripes.png")
    body.data.materials.append(material("cloth", (0.8, 0.8, 0.8, 1), image))
    hips, chest = (body.vertex_groups.new(name=name) for name in ("hips", "chest"))
    body.shape_key_add(name="Basis")
    swollen = body.shape_key_add(name="swollen")
    for vertex in body.data.vertices:
        hips.add([vertex.index], 1 - vertex.co.z / 2, "REPLACE")
        chest.add([vertex.index], vertex.co.z / 2, "REPLACE")
        swollen.data[vertex.index].co.x *= 2
    swollen.value = 0.5
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig


def make_post():
    rig = make_rig()
    make_body(rig)
    bpy.ops.mesh.primitive_cone_add(vertices=6, radius1=0.4, depth=0.4, location=(0.1, 0, -0.05))
    hat = bpy.context.object
    hat.name, hat.parent, hat.parent_type, hat.parent_bone = "hat", rig, "BONE", "head"
    hat.data.materials.append(material("felt", (0.1, 0.3, 0.8, 1)))
    rig.animation_data_create()
    for name, bone, axis in [("Bow", "chest", 0), ("Sway", "hips", 2)]:
        action = rig.animation_data.action = bpy.data.actions.new(name)
        for each in rig.pose.bones:
            each.rotation_mode = "XYZ"
            for frame, angle in [(0, 0), (6, 40), (12, 0)]:
                each.rotation_euler[axis] = math.radians(angle) * (each.name == bone)
                each.keyframe_insert("rotation_euler", frame=frame)
        rig.animation_data.nla_tracks.new().strips.new(name, 0, action).name = name
        rig.animation_data.nla_tracks[-1].name = name
    rig.animation_data.action = None


folder, *model = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
if model:
    bpy.ops.import_scene.gltf(filepath=os.path.abspath(model[0]))
os.chdir(folder)
if not model:
    make_post()
bpy.ops.export_scene.gltf(filepath="character.glb")
bpy.ops.export_scene.fbx(
    filepath="character.fbx",
    path_mode="COPY",
    embed_textures=True,
    bake_anim_use_nla_strips=False,
    add_leaf_bones=False,
)
# FBX records where each texture was, which would differ from machine to machine.
exported, here = Path("character.fbx"), os.getcwdb()
exported.write_bytes(exported.read_bytes().replace(here + b"/", b"C:/art".ljust(len(here), b"_") + b"/"))
