/* Brasa on any GPU layer. A back end is a table of functions through which the library does all its work on the device.
 * brasa_vulkan.h and brasa_opengl.h give ready ones, and docs/backends.md is the guide to writing your own.
 *
 * The library calls them only inside its own calls, on the caller's thread. Whatever they are given lasts until they
 * return, but a `name` lasts as long as the library. They must not use the context. Offsets and sizes in buffers are
 * multiples of 4, and never 0 bytes long. */
#ifndef BRASA_BRASA_BACKEND_H
#define BRASA_BRASA_BACKEND_H

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Buffers and images ---- */

/* brasa_memory_report describes them. */
typedef enum brasa_memory_kind {
    BRASA_MEMORY_PERSISTENT = 0,
    BRASA_MEMORY_SCRATCH = 1,
    BRASA_MEMORY_RENDERER = 2
} brasa_memory_kind;

typedef enum brasa_buffer_use {
    /* Kernels read and write it, copies go to and from it, and it may hold an indirect dispatch's counts. */
    BRASA_BUFFER_DEVICE = 0,
    /* The same, and read_back() brings its bytes to `mapped`. It starts as zeros, there and on the device. */
    BRASA_BUFFER_READ_BACK = 1,
    /* Filled through `mapped` before any command names it, and then only copied from. Plain host memory will do. */
    BRASA_BUFFER_STAGING = 2
} brasa_buffer_use;

typedef enum brasa_format { BRASA_FORMAT_RGBA16F = 0, BRASA_FORMAT_R32F = 1 } brasa_format;

typedef struct brasa_resource_desc {
    uint32_t struct_size;
    int32_t kind;        /* brasa_memory_kind */
    const char* name;    /* for captures */
    uint64_t bytes;      /* a buffer's size, or an image's texels with nothing between them */
    uint64_t most_bytes; /* what `memory_budget` leaves: if padding would pass it, return BRASA_ERROR_LIMIT */
    int32_t use;         /* of a buffer: brasa_buffer_use */
    int32_t format;      /* of an image: brasa_format. Kernels both sample and write it. It has one mip level */
    uint32_t size[3];    /* of an image; a depth of 0 makes it 2D */
} brasa_resource_desc;

typedef struct brasa_new_resource {
    brasa_resource handle;
    uint64_t bytes; /* the memory that it takes, or would take; the desc's on entry */
    void* mapped;   /* of a read-back or staging buffer: aligned to 16, and valid until it is destroyed */
} brasa_new_resource;

typedef enum brasa_resource_type {
    BRASA_RESOURCE_BUFFER = 0,
    BRASA_RESOURCE_IMAGE = 1,
    BRASA_RESOURCE_KERNEL = 2
} brasa_resource_type;

/* A box of an image, and where its texels lie in a buffer: x fastest, with nothing between them. */
typedef struct brasa_image_region {
    uint32_t first[3], size[3];
    uint64_t offset;
} brasa_image_region;

/* ---- Kernels ---- */

#define BRASA_MAX_BINDINGS 32 /* slots 0 to 19 are buffers, 20 to 27 sampled images, and the rest storage images */
#define BRASA_MAX_KERNEL_BUFFERS 12 /* the most that one kernel binds */
#define BRASA_MAX_CONSTANTS 8
#define BRASA_MAX_ARGUMENT_BYTES 128

typedef enum brasa_binding_type {
    BRASA_BINDING_BUFFER = 0,        /* a whole storage buffer */
    BRASA_BINDING_SAMPLED_IMAGE = 1, /* with a sampler */
    BRASA_BINDING_STORAGE_IMAGE = 2
} brasa_binding_type;

typedef enum brasa_access { BRASA_ACCESS_READ = 1, BRASA_ACCESS_WRITE = 2 } brasa_access;

/* All but the repeating one clamp to the edge. The last two are asked for only with BRASA_BACKEND_MINMAX_SAMPLERS. */
typedef enum brasa_sampler {
    BRASA_SAMPLER_NEAREST = 0,
    BRASA_SAMPLER_LINEAR = 1,
    BRASA_SAMPLER_LINEAR_REPEAT = 2,
    BRASA_SAMPLER_MINIMUM = 3, /* each channel's least, over the texels that a linear one would blend */
    BRASA_SAMPLER_MAXIMUM = 4
} brasa_sampler;
#define BRASA_SAMPLER_COUNT 5

typedef struct brasa_binding {
    uint32_t slot;       /* its binding in the SPIR-V, in set 0 */
    uint32_t index;      /* its place among the kernel's bindings of that type, and its binding in the GLSL */
    int32_t type;        /* brasa_binding_type */
    uint32_t access;     /* brasa_access bits */
    uint32_t dimensions; /* of an image: 2 or 3 */
    int32_t format;      /* of a storage image: brasa_format */

    /* Only in a dispatch. */
    brasa_resource resource;
    int32_t sampler; /* brasa_sampler */
    uint32_t layout; /* a draw's `depth_layout`, for that image; otherwise 0 */
} brasa_binding;

typedef struct brasa_kernel_desc {
    uint32_t struct_size;
    uint32_t word_count;
    const uint32_t* spirv; /* the library's own is SPIR-V 1.3. The entry point is "main" */
    const char* name;      /* as in `brasa kernels`; null for the code given to brasa_create_shader() */
    uint32_t constants[BRASA_MAX_CONSTANTS]; /* specialization constants, by id; a kernel may lack any of them */
    uint32_t group_size[3];                  /* with those constants */
    uint32_t binding_count;
    brasa_binding bindings[BRASA_MAX_BINDINGS]; /* in the order of their slots */
    uint32_t argument_bytes;                    /* where its block of push constants ends; 0 if it has none */
} brasa_kernel_desc;

/* The library's kernels, from index 0, with their constants as the SPIR-V has them. Set `struct_size`. */
BRASA_API uint32_t brasa_get_kernel_count(void);
BRASA_API brasa_result brasa_get_kernel(uint32_t index, brasa_kernel_desc* desc);

/* It is whole in itself: nothing stays bound from one to the next. */
typedef struct brasa_dispatch {
    uint32_t struct_size;
    uint32_t binding_count;
    const brasa_binding* bindings; /* the kernel's own, in the same order. Only an input may come twice */
    brasa_resource kernel;
    const void* arguments; /* BRASA_MAX_ARGUMENT_BYTES of push constants, or of the kernel's one uniform block */
    uint32_t groups[3];    /* up to 65535 each */
    brasa_resource counts; /* if not 0, the three uint32_t at `counts_offset` in this buffer replace `groups` */
    uint64_t counts_offset;
} brasa_dispatch;

/* What must see the writes, and wait for the reads, of the commands so far. */
typedef enum brasa_barrier {
    BRASA_BARRIER_KERNELS = 0, /* later kernels, of earlier kernels */
    BRASA_BARRIER_COUNTS = 1,  /* those, and later indirect dispatches' counts */
    BRASA_BARRIER_ALL = 2      /* every command, and the host's shaders that read the library's resources */
} brasa_barrier;

/* ---- The table ---- */

typedef enum brasa_backend_flag {
    BRASA_BACKEND_COMMAND_BUFFERS = 1, /* `commands` is never null, and the host may discard what it holds */
    BRASA_BACKEND_MINMAX_SAMPLERS = 2, /* faster steps */
    BRASA_BACKEND_CPU = 4              /* the device is a CPU, which smaller workgroups suit */
} brasa_backend_flag;

/* The device needs workgroups of 512 threads, 32 KiB of shared memory, and linear filtering of RGBA16F. */
typedef struct brasa_backend {
    uint32_t struct_size;
    uint32_t flags; /* brasa_backend_flag bits */
    void* user;
    const char* device_name; /* lasts as long as the back end */
    uint64_t memory_bytes;   /* of the device; 0 if unknown */
    uint64_t max_buffer_bytes;
    uint32_t max_image_2d, max_image_3d;
    uint32_t max_group_threads; /* in all, and along x */

    /* These nine are required. A resource is destroyed only once no command can be using it. */
    brasa_result (*create_buffer)(void* user, const brasa_resource_desc* desc, brasa_new_resource* made);
    brasa_result (*create_image)(void* user, const brasa_resource_desc* desc, brasa_new_resource* made);
    brasa_result (*create_kernel)(void* user, const brasa_kernel_desc* desc, brasa_resource* kernel);
    void (*destroy)(void* user, brasa_resource_type type, brasa_resource resource);
    void (*upload)(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                   const void* data);
    void (*fill)(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                 uint32_t word);
    void (*copy)(void* user, brasa_commands commands, brasa_resource source, uint64_t source_offset,
                 brasa_resource target, uint64_t target_offset, uint64_t bytes);
    brasa_result (*dispatch)(void* user, brasa_commands commands, const brasa_dispatch* dispatch);

    /* Brings that part of a read-back buffer to its `mapped`, as the commands so far leave it. It may arrive at any
     * time until end_frame() says that it must have. No barrier comes before it. */
    void (*read_back)(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes);

    /* The rest may be null. This one is for layers that do not order commands by what they read and write. */
    void (*barrier)(void* user, brasa_commands commands, brasa_barrier barrier);

    /* Around the commands of each call, to save and restore the host's state. */
    void (*begin_commands)(void* user, brasa_commands commands);
    void (*end_commands)(void* user, brasa_commands commands);

    /* Called by brasa_begin_frame(), and after `on_wait`. The commands since its last call are one frame. The host has
     * promised that all but the latest `pending` frames have finished, so deliver their read-backs. */
    brasa_result (*end_frame)(void* user, uint32_t pending);

    /* Before an image's first use, and whenever its texels are no longer needed. It orders as BRASA_BARRIER_ALL does.
     */
    void (*reset_image)(void* user, brasa_commands commands, brasa_resource image);

    /* Saved states need these two. The first brings texels to a read-back buffer's `mapped`, as read_back() would. The
     * second fills a whole image from a staging buffer, and stands for reset_image() too. */
    void (*read_back_image)(void* user, brasa_commands commands, brasa_resource image, brasa_resource buffer,
                            const brasa_image_region* regions, uint32_t count);
    void (*upload_image)(void* user, brasa_commands commands, brasa_resource image, brasa_resource buffer,
                         const brasa_image_region* whole);

    /* For captures: begins a group of commands, or with no name ends it. Groups do not nest. */
    void (*label)(void* user, brasa_commands commands, const char* name);

    /* Why the latest function failed, in UTF-8. */
    const char* (*last_error)(void* user);

    /* Frees the back end itself, after all its resources. */
    void (*release)(void* user);

    /* A time budget needs these two. The first notes when the commands so far have finished, in one of
     * BRASA_MAX_TIMESTAMPS places. The second gives that time, from any start, once its frame has finished. */
    brasa_result (*timestamp)(void* user, brasa_commands commands, uint32_t index);
    brasa_result (*read_timestamp)(void* user, uint32_t index, double* milliseconds);
} brasa_backend;

#define BRASA_MAX_TIMESTAMPS 512

/* ---- The context ---- */

typedef enum brasa_context_flag {
    BRASA_CONTEXT_NO_RENDERER = 1, /* only simulate: the host draws the fields itself, or not at all */
    BRASA_CONTEXT_GAS_DEPTH = 2    /* ready the kernels for a draw's `gas_depth` and `motion` */
} brasa_context_flag;

typedef enum brasa_severity {
    BRASA_SEVERITY_WARNING = 0, /* the library went on, with less than it was asked for */
    BRASA_SEVERITY_ERROR = 1    /* a call is failing; this is its brasa_last_error() */
} brasa_severity;

/* `message` is UTF-8, and lasts until the callback returns. */
typedef void (*brasa_message_callback)(void* user, brasa_severity severity, const char* message);

#define BRASA_MAX_FRAMES_IN_FLIGHT 16

/* Start from zeros. Only the size and the back end are required. */
typedef struct brasa_host_def {
    uint32_t struct_size;
    uint32_t flags; /* brasa_context_flag bits */

    /* The table is copied. Once it has been created, the context owns the back end, and releases it when it is
     * destroyed. Contexts on one thread may share one that has no release(), if `frames_in_flight` is 0. */
    const brasa_backend* backend;

    /* With N, the host promises that when it calls brasa_begin_frame() for frame F, the device has finished frame
     * F - N. Objects may then be created, changed and destroyed at any time, and their memory is freed N frames later.
     * With 0, it promises that no recorded command is unfinished when it begins a frame or makes a call that
     * allocates or destroys; memory is freed at once. */
    uint32_t frames_in_flight;

    /* Bytes of device memory that the context never exceeds; 0 for no cap. A call that needs more fails with
     * BRASA_ERROR_LIMIT. A new pool of bricks takes at most half of what is left, whatever `brick_budget` allows. */
    uint64_t memory_budget;

    void* user; /* for these three, which must not use the context */
    brasa_message_callback on_message;

    /* Called while recording, before each pass, so that the host can write a timestamp. `pass` lives as long as the
     * library, and a name may come more than once in a step. */
    void (*on_pass)(void* user, brasa_commands commands, const char* pass);

    /* For a tool that can afford to wait, as a game cannot. Steps then call this between substeps, and so know what the
     * next one needs: pools of bricks and liquids' particles grow beyond their budgets while memory lasts, and substeps
     * follow the flow with no delay. If the callback fails, so does the step, and the context can only be destroyed.
     * It submits `commands`, waits until the device has finished them, and readies them for more. */
    brasa_result (*on_wait)(void* user, brasa_commands commands);
} brasa_host_def;

BRASA_API brasa_result brasa_create_backend_context(const brasa_host_def* def, brasa_context** context);

/* The context's table, without its release(), however the context was made. The library's images can be read back only
 * through it. Set `struct_size`. */
BRASA_API brasa_result brasa_get_backend(brasa_context* context, brasa_backend* backend);

/* ---- Saved states ----
 * The steps that follow a restore give the same bits as if nothing had happened, on the same device, driver, back end
 * and version of the library.
 *
 * A state holds what steps have changed: voxels, bricks, particles, ages, pauses, the vertices of meshes, and where
 * each object stood. It holds no defs, and nothing of probes or of the renderer. Its bytes may be stored as they are,
 * and every later version of the library restores them, on any back end. The library checks their structure but cannot
 * check voxels, so whoever stores them should keep a checksum. These calls allocate on the host. */

/* The bytes that a state would take now. It changes when objects come or go, and in steps. */
BRASA_API brasa_result brasa_get_state_size(brasa_context* context, uint64_t* bytes);

/* Saves the state as the commands recorded so far leave it, into a read-back buffer of `bytes` from the back end's
 * create_buffer(). Part is written at once and the rest by the commands, so it is whole when their frame has finished.
 */
BRASA_API brasa_result brasa_cmd_save_state_to(brasa_context* context, brasa_commands commands, brasa_resource buffer,
                                               void* mapped, uint64_t bytes);

/* Shortens a whole state in place to what its live bricks hold, and sets `*bytes` from the old length to the new. It
 * needs no context, so any thread may do it. A packed state is restored like any other, through a staging buffer of the
 * old length that the library makes. */
BRASA_API brasa_result brasa_pack_state(void* state, uint64_t* bytes);

/* Puts a saved state, from a staging buffer, in place of the context's own. The context must hold the same gases,
 * liquids, emitters, colliders, forces, particles and meshes in the same slots, which creating them in the same order
 * gives, with their defs as they were then. If the state does not fit them, the call fails and names the part. The
 * buffer must stay as it is until the device has finished the commands. */
BRASA_API brasa_result brasa_cmd_restore_state_from(brasa_context* context, brasa_commands commands,
                                                    brasa_resource buffer, const void* mapped, uint64_t bytes);

/* ---- Raw storage, for read-back ---- */

/* What a cell's byte in `brasa_gas_storage::cells` means. Its six low bits are its open faces, in the order of
 * brasa_wall. A face is closed by a wall or a solid. */
#define BRASA_CELL_FLUID 64u /* pressure is solved here; an open face to any other cell leads to open air */

/* An entry of `brasa_gas_storage::bricks`. */
typedef struct brasa_brick {
    int32_t first_voxel[3]; /* on the velocity lattice, counted from `offset` */
    uint32_t gas;           /* its owner's `gas_index`, or 0xffffffff while it is free */
} brasa_brick;

/* A gas's own storage, as the commands recorded so far leave it. Ask again after each step: the images take turns.
 * It has none before its first step, or after a reset.
 * Both images are 3D and RGBA16F. Voxel v of the velocity lattice has its low corner at origin + (offset + v) *
 * voxel_size.
 *
 * Dense: texel t is voxel t. Bricks: brick b has the tile (b % x, b / x % y, b / (x * y)) of an atlas of `atlas`
 * tiles. A tile is BRASA_BRICK_SIDE voxels wide, times `detail` for scalars, plus a border of one on each side:
 * tile t has its first voxel at texel t * (width + 2) + 2. */
typedef struct brasa_gas_storage {
    uint32_t struct_size; /* set by the caller */
    int32_t storage;      /* brasa_storage */
    int32_t detail;
    float voxel_size;
    double origin[3];
    int32_t offset[3];
    int32_t box_min[3], box_end[3]; /* the voxels that are simulated; very wide where there is no box */

    brasa_resource velocity; /* m/s through each voxel's -x, -y and -z faces */
    brasa_resource scalars;  /* thousands of kelvin above ambient, fuel, smoke, flame; docs/liquids.md has a liquid's */

    uint32_t atlas[3];
    uint32_t gas_index;
    uint32_t brick_count;
    brasa_resource bricks; /* brick_count of brasa_brick; a dense box has them too */
    brasa_resource cells;  /* 4096 bytes a brick; voxel (x, y, z) of a brick is byte z + 16 * x + 256 * y */

    /* None until an emitter has given the gas a colour. It is laid out as `velocity` is, but its borders are not
     * filled. Alpha is the share of the smoke that has such a colour, and is under 0 where there is no smoke or fuel.
     * The smoke's colour is RGB + (1 - alpha) * the gas's `smoke_colour`. */
    brasa_resource dye;
} brasa_gas_storage;

BRASA_API brasa_result brasa_get_gas_storage(brasa_context* context, brasa_gas gas, brasa_gas_storage* storage);

#ifdef __cplusplus
}
#endif
#endif
