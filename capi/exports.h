/* The header as the Go files see it. Go cannot export a const parameter; without
 * that word, the C compiler checks every export against its documented prototype. */
#include <stdint.h>
#define const
#include "toporegimes.h"
#undef const
