// The add-on holds its own toml++, so that players need no library but Godot's.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
