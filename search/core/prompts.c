/* The built-in prompts. What differs between requests comes last, so that a server's prefix cache
 * holds along a path. None shows an example problem or an "X" for the answer: small models copy
 * both. */
#include "search/core/template.h"

const Template template_table[TEMPLATE_COUNT] = {
    {TEMPLATE_SYSTEM,
     "system",
     "the system message of each request for a step",
     {NULL},
     "Solve the problem in short numbered steps. In each step, do one calculation and write it as "
     "an equation. End with \"The answer is\" and the result."},
    {TEMPLATE_FIRST_STEP,
     "first-step",
     "asks for the first step",
     {"{problem}", "{notes}"},
     "{problem}\n\n{notes}Write step 1."},
    {TEMPLATE_STEP,
     "step",
     "asks for a later step; {number} is its number",
     {"{problem}", "{steps}", "{notes}"},
     "{problem}\n\nSteps so far:\n{steps}\n{notes}Write step {number}, or the final answer if it "
     "is known."},
    {TEMPLATE_LAST_STEP,
     "last-step",
     "asks for the answer, at the depth limit or when the model repeats itself",
     {"{problem}", "{steps}", "{notes}"},
     "{problem}\n\nSteps so far:\n{steps}\n{notes}No more steps. Give the final answer in one "
     "sentence that starts \"The answer is\"."},
    {TEMPLATE_PREFILL,
     "prefill",
     "with prefill on, comes before the steps that the model is to continue",
     {"{problem}", "{notes}"},
     "{problem}\n\n{notes}Solve it step by step."},
    {TEMPLATE_SOLUTION,
     "solution",
     "asks for a whole solution, to finish or stream from the problem itself",
     {"{problem}", "{notes}"},
     "{problem}\n\n{notes}Solve it step by step, and end with \"The answer is\" and the result."},
    {TEMPLATE_CONTINUATION,
     "continuation",
     "asks for all the rest, from step {number}; the verifier gets it too",
     {"{problem}", "{steps}", "{notes}"},
     "{problem}\n\nSteps so far:\n{steps}\n{notes}Go on from step {number}, and end with \"The "
     "answer is\" and the result."},
    {TEMPLATE_ASK,
     "ask",
     "asks for the next sub-question; {steps} has its own heading here and in the next four",
     {"{problem}", "{steps}", "{notes}"},
     "Problem: {problem}\n\n{steps}{notes}Do not solve the problem. Ask one new, simpler question "
     "whose answer is needed to solve it. Reply with only that question."},
    {TEMPLATE_ANSWER,
     "answer",
     "asks for that sub-question's answer",
     {"{problem}", "{steps}", "{question}"},
     "Problem: {problem}\n\n{steps}{notes}Answer only this smaller question: {question}\nUse one "
     "line. If it needs arithmetic, begin with the equation."},
    {TEMPLATE_REANSWER,
     "reanswer",
     "asks for it again, with more care",
     {"{problem}", "{steps}", "{question}"},
     "Problem: {problem}\n\n{steps}{notes}Answer only this smaller question: {question}\nThink it "
     "through in two short sentences, and give the result last."},
    {TEMPLATE_REPHRASE,
     "rephrase",
     "asks for the problem as a list of conditions",
     {"{problem}"},
     "Problem: {problem}\n\n{notes}Do not solve the problem. List only the facts that it gives, as "
     "a numbered list with one short fact on each line."},
    {TEMPLATE_RETRIEVE,
     "retrieve",
     "asks for a step from retrieved passages",
     {"{problem}", "{steps}", "{passages}"},
     "Problem: {problem}\n\n{steps}Passages:\n{passages}\n{notes}Do not solve the problem yet. In "
     "one sentence, state the fact from the passages that matters most for it."},
    {TEMPLATE_MOVE,
     "move",
     "asks for a move in a puzzle",
     {"{numbers}", "{target}", "{notes}"},
     "Reach the target by combining all the numbers with + - * /. Reply with only the next move, "
     "using two of the listed numbers.\n\n"
     "Target: 31\nNumbers: 2 5 7 9\nMove: 5 * 7 = 35\n\n"
     "Target: 4\nNumbers: 3 8 20\nMove: 20 - 8 = 12\n\n"
     "Target: 7\nNumbers: 6 42\nMove: 42 / 6 = 7\n\n"
     "{notes}Target: {target}\nNumbers: {numbers}\nMove:"},
    {TEMPLATE_HEURISTICS,
     "heuristics",
     "the heuristics among the {notes}",
     {"{entries}"},
     "Advice to follow:\n{entries}"},
    {TEMPLATE_FALLACIES,
     "fallacies",
     "the fallacies among the {notes}",
     {"{entries}"},
     "Mistakes to avoid:\n{entries}"},
    {TEMPLATE_JUDGE,
     "judge",
     "asks for a grade, which must be the first word of the reply",
     {"{problem}", "{step}"},
     "Check one step of a solution. Reply with one word, Perfect, Good, Fair, Poor or Bad, then a "
     "short reason. Perfect: correct and useful. Fair: unsure, or no progress. Bad: a wrong "
     "number, operation or claim.\n\n"
     "Problem: {problem}\n{steps}Step {number}: {step}\n\n"
     "Is the last step Perfect, Good, Fair, Poor or Bad?"},
    {TEMPLATE_CLASSES,
     "classes",
     "asks a trained scorer for a grade; it must be the prompt that the scorer was trained on",
     {"{problem}", "{steps}"},
     "Grade the solution so far in one word: Perfect, Good, Fair, Poor or Bad.\n\n"
     "Problem: {problem}\n{steps}"},
    {TEMPLATE_POOLING,
     "pooling",
     "the system message that the pooling scorer's model was trained with",
     {NULL},
     "Please reason step by step, and put your final answer within \\boxed{}."},
    {TEMPLATE_VOTE,
     "vote",
     "asks for the rest of a solution, for the vote scorer",
     {"{problem}", "{steps}"},
     "{problem}\n\n{steps}Finish the solution briefly, taking any steps above as given. End with "
     "\"The answer is\" and the result."},
    {TEMPLATE_ARGUE,
     "argue",
     "for the debate scorer, asks why a step is {side}: right, or wrong",
     {"{problem}", "{step}", "{side}"},
     "Problem: {problem}\n{steps}Step to check: {step}\n\nIn one or two sentences, give the best "
     "argument that this step is {side}."},
    {TEMPLATE_RULING,
     "ruling",
     "asks that debate's judge for a grade, which must be the first word of the reply",
     {"{problem}", "{step}", "{arguments}"},
     "Problem: {problem}\n{steps}Step to check: {step}\n\nTwo people disagree about this step.\n"
     "{arguments}\nWeigh both. Reply with one word: is the step Perfect, Good, Fair, Poor or Bad?"},
    {TEMPLATE_BALLOT,
     "ballot",
     "asks an agent to criticise the plans and vote",
     {"{problem}", "{plans}"},
     "Problem: {problem}\n{steps}\n{plans}Which plan is the most likely to be right? Start your "
     "reply with \"Plan\" and its letter, then say in one sentence what is wrong with the others."},
    {TEMPLATE_CONTRAST,
     "contrast",
     "asks for a lesson from a step and its best sibling",
     {"{better}", "{worse}"},
     "Two attempts at one problem took different steps.\nThis one did well: {better}\nThis one did "
     "badly: {worse}\n\nWhat general advice follows for other problems? Reply with one short "
     "sentence, with no numbers or names."},
    {TEMPLATE_DISTIL_HEURISTICS,
     "distil-heuristics",
     "asks for one lesson from several heuristics",
     {"{entries}"},
     "These steps from different solutions worked well:\n{entries}\n\nWhat general advice do they "
     "suggest? Reply with one short sentence, with no numbers or names."},
    {TEMPLATE_DISTIL_FALLACIES,
     "distil-fallacies",
     "asks for one lesson from several fallacies",
     {"{entries}"},
     "These steps from different solutions were wrong:\n{entries}\n\n"
     "Reply with one short sentence of general advice that avoids such mistakes, with no numbers "
     "or names."},
};
