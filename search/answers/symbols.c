#include "search/answers/symbols.h"

#include <string.h>

#define TOKEN(spellings, kind, detail)                 \
    {                                                  \
        spellings, TOKEN_##kind, detail, DRESSING_NONE \
    }
#define DRESSING(spellings, dressing)                  \
    {                                                  \
        spellings, TOKEN_OTHER, 0, DRESSING_##dressing \
    }

static const Symbol SYMBOLS[] = {
    TOKEN("+", PLUS, 0),
    TOKEN("- − –", MINUS, 0),
    TOKEN("± \\pm +/-", PLUS_MINUS, 1),
    TOKEN("∓ \\mp", PLUS_MINUS, -1),
    TOKEN("* × · ⋅ ∗ \\* \\times \\cdot \\ast", TIMES, 0),
    TOKEN("/ ÷ ⁄ \\div", DIVIDE, 0),
    TOKEN("^", POWER, 0),
    TOKEN("_", SUBSCRIPT, 0),
    TOKEN("| \\lvert \\rvert \\vert", BAR, 0),
    TOKEN("!", FACTORIAL, 0),
    TOKEN("% \\% percent", PERCENT, 0),
    TOKEN("° ^\\circ ^{\\circ} \\degree", DEGREE, 0),
    TOKEN("²", SUPERSCRIPT, 2),
    TOKEN("³", SUPERSCRIPT, 3),
    TOKEN("⁴", SUPERSCRIPT, 4),
    TOKEN("hundred", SCALE, 2),
    TOKEN("thousand", SCALE, 3),
    TOKEN("million", SCALE, 6),
    TOKEN("billion", SCALE, 9),
    TOKEN("trillion", SCALE, 12),

    TOKEN("½", VULGAR, VULGAR_WHOLE / 2),
    TOKEN("⅓", VULGAR, VULGAR_WHOLE / 3),
    TOKEN("⅔", VULGAR, VULGAR_WHOLE * 2 / 3),
    TOKEN("¼", VULGAR, VULGAR_WHOLE / 4),
    TOKEN("¾", VULGAR, VULGAR_WHOLE * 3 / 4),
    TOKEN("⅕", VULGAR, VULGAR_WHOLE / 5),
    TOKEN("⅙", VULGAR, VULGAR_WHOLE / 6),
    TOKEN("⅛", VULGAR, VULGAR_WHOLE / 8),
    TOKEN("π \\pi pi", PI, 0),
    TOKEN("∞ \\infty infinity inf oo", INFINITY, 0),
    TOKEN("\\frac \\dfrac \\tfrac \\cfrac", FRACTION, 0),
    TOKEN("\\binom \\dbinom \\tbinom", BINOMIAL, 0),
    TOKEN("√ \\sqrt sqrt", ROOT, 0),
    TOKEN("\\sin \\cos \\tan \\cot \\sec \\csc \\arcsin \\arccos \\arctan \\ln \\log \\exp "
          "sin cos tan cot csc arcsin arccos arctan ln log exp",
          FUNCTION, 0),
    TOKEN("α \\alpha", VARIABLE, 0x3B1),
    TOKEN("β \\beta", VARIABLE, 0x3B2),
    TOKEN("γ \\gamma", VARIABLE, 0x3B3),
    TOKEN("θ \\theta", VARIABLE, 0x3B8),
    TOKEN("λ \\lambda", VARIABLE, 0x3BB),
    TOKEN("φ \\phi \\varphi", VARIABLE, 0x3C6),
    TOKEN("ω \\omega", VARIABLE, 0x3C9),

    TOKEN("(", OPEN, BRACKET_ROUND),
    TOKEN(")", CLOSE, BRACKET_ROUND),
    TOKEN("[", OPEN, BRACKET_SQUARE),
    TOKEN("]", CLOSE, BRACKET_SQUARE),
    TOKEN("{", OPEN, BRACKET_GROUP),
    TOKEN("}", CLOSE, BRACKET_GROUP),
    TOKEN("\\{ \\lbrace", OPEN, BRACKET_SET),
    TOKEN("\\} \\rbrace", CLOSE, BRACKET_SET),
    TOKEN("\\begin{pmatrix} \\begin{bmatrix}", OPEN, BRACKET_MATRIX),
    TOKEN("\\end{pmatrix} \\end{bmatrix}", CLOSE, BRACKET_MATRIX),

    TOKEN("= &=", EQUALS, 0),
    TOKEN("≈ \\approx &\\approx", ABOUT, 0),
    TOKEN("< \\lt", LESS, 0),
    TOKEN("<= ≤ \\le \\leq \\leqslant", LESS, 1),
    TOKEN("> \\gt", GREATER, 0),
    TOKEN(">= ≥ \\ge \\geq \\geqslant", GREATER, 1),
    TOKEN("∈ \\in", IN, 0),
    TOKEN("∪ \\cup", UNION, 0),
    TOKEN(", ;", COMMA, 0),
    TOKEN("and or", AND, 0),
    TOKEN(":", COLON, 0),
    TOKEN("&", COLUMN, 0),
    TOKEN("\\\\", ROW, 0),
    TOKEN("\n", NEWLINE, 0),
    TOKEN(". ? $$ \\[ \\] => -> → ⇒ \\implies \\Rightarrow \\begin{align*} \\end{align*} "
          "\\begin{aligned} \\end{aligned}",
          STOP, 0),
    TOKEN("... != == =/=", OTHER, 0),

    DRESSING("\\left \\right \\big \\Big \\bigl \\bigr \\displaystyle \\! \\( \\) ** `", LOOKS),
    DRESSING("\\, \\; \\: ~ \\quad \\qquad \u00A0 \u2009 \u202F", SPACE),
    DRESSING("$ \\$ € £ ¥ ₹", CURRENCY),
    DRESSING("\\text{ \\textbf{ \\textit{ \\textrm{ \\mbox{ \\mathrm{ \\mathbf{ \\operatorname{ "
             "\\boxed{ \\fbox{",
             TEXT),
};

static bool spelt_at(const char *source, const char *spelling, size_t length)
{
    return strncmp(source, spelling, length) == 0 &&
           !(is_letter(source[length - 1]) && is_letter(source[length]));
}

const Symbol *symbol_at(const char *source, size_t *length)
{
    const Symbol *longest = NULL;
    *length = 0;
    for (const Symbol *symbol = SYMBOLS; symbol < SYMBOLS + COUNT_OF(SYMBOLS); symbol++) {
        for (const char *at = symbol->spellings; (at = strchr(at, *source)); at++) {
            if (at > symbol->spellings && at[-1] != ' ')
                continue;
            size_t size = strcspn(at, " ");
            if (size > *length && spelt_at(source, at, size)) {
                longest = symbol;
                *length = size;
            }
        }
    }
    return longest;
}
