#pragma once

/* Makes a file into a string. The Makefile must list it as a dependency of the object. */
#define EMBED(name, path)                                                      \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n" \
            ".popsection");                                                    \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
