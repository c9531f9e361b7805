// tinygltf comes as one header, which is compiled here.
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
