// Has trace.glsl look only at the media that a workgroup has chosen. Include it before traced.glsl.
#include "gpu/prelude.glsl"
#include "gpu/sets.glsl"
#include "render/render_data.h"

shared uint chosen_media[SET_WORDS(BRASA_SCENE_MEDIA)];

#define BRASA_FOR_EACH_MEDIUM(medium) FOR_EACH_IN_SET(chosen_media, BRASA_SETTINGS.medium_count, medium)

// `test` is an expression of `index`, a medium that holds something. It needs a barrier after it.
#define CHOOSE_MEDIA(test)   \
    CLEAR_SET(chosen_media); \
    barrier();               \
    FILL_SET(chosen_media, BRASA_SETTINGS.medium_count, BRASA_MEDIUM(index).low.x < BRASA_MEDIUM(index).end.x && (test))
