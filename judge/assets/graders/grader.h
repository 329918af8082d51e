/* What the grader offers to a solution. */
#ifndef CLUEDO_GRADER_H
#define CLUEDO_GRADER_H

#ifdef __cplusplus
extern "C"
#endif
/* Returns 0 if all is correct, or 1, 2 or 3 for a wrong murderer, location or weapon.
   `signed` is `int` under a name that solutions do not redefine. */
signed Theory(signed M, signed L, signed W);

#endif
