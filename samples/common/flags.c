#include "flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int word_count;
static char** words; /* one that has been used is null */
static char usage[2048];

void flags_begin(int argc, char** argv) {
    word_count = argc;
    words = argv;
}

static void declare(const char* name, const char* value) {
    char line[256];
    snprintf(line, sizeof line, "  %s %.200s\n", name, value);
    if (strstr(usage, line) == NULL) strncat(usage, line, sizeof usage - strlen(usage) - 1);
}

/* Its index; 0 if it was not given. */
static int take(const char* name) {
    for (int i = 1; i < word_count; ++i) {
        if (words[i] == NULL || strcmp(words[i], name) != 0) continue;
        words[i] = NULL;
        return i;
    }
    return 0;
}

int flag_is_set(const char* name) {
    declare(name, "");
    return take(name) != 0;
}

const char* flag_text(const char* name, const char* fallback) {
    declare(name, fallback != NULL ? fallback : "...");
    const int at = take(name);
    if (at == 0) return fallback;
    const char* value = words[at + 1];
    if (value == NULL) {
        fprintf(stderr, "%s needs a value\n", name);
        exit(2);
    }
    words[at + 1] = NULL;
    return value;
}

double flag_number(const char* name, double fallback, double least, double most) {
    char written[32];
    snprintf(written, sizeof written, "%g", fallback);
    const char* text = flag_text(name, written);
    char* end = NULL;
    const double value = strtod(text, &end);
    if (end != text && *end == '\0' && value >= least && value <= most) return value;
    fprintf(stderr, "%s is \"%s\", and must be a number from %g to %g\n", name, text, least, most);
    exit(2);
}

void flags_end(void) {
    if (take("--help") != 0) {
        printf("The flags, with their defaults:\n%s", usage);
        exit(0);
    }
    for (int i = 1; i < word_count; ++i) {
        if (words[i] == NULL) continue;
        fprintf(stderr, "\"%s\" is unknown or repeated. The flags, with their defaults:\n%s", words[i], usage);
        exit(2);
    }
}
