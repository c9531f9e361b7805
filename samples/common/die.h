#ifndef SAMPLE_DIE_H
#define SAMPLE_DIE_H

#include <stdio.h>
#include <stdlib.h>

/* Prints the message and its detail, and exits. */
static inline void die(const char* message, const char* detail) {
    fprintf(stderr, "%s: %s\n", message, detail);
    exit(1);
}

#endif
