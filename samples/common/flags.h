/* Command-line flags. Each is declared by asking for it. */
#ifndef SAMPLE_FLAGS_H
#define SAMPLE_FLAGS_H

#ifdef __cplusplus
extern "C" {
#endif

void flags_begin(int argc, char** argv);

int flag_is_set(const char* name);
double flag_number(const char* name, double fallback, double least, double most);

/* Asking again gives the flag's next value, if it was given more than once. */
const char* flag_text(const char* name, const char* fallback);

/* Lists the flags and exits, on --help or on one that nothing asked for. */
void flags_end(void);

#ifdef __cplusplus
}
#endif
#endif
