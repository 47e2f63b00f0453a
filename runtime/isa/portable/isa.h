/* Plain C for any core. Another instruction set's folder replaces the files of this one that it can do
 * better, by name, and keeps their contracts. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

/* What a function needs in order to use the instruction set, whatever the compiler's flags. */
#define TINE_ISA_ATTRIBUTES

#endif
