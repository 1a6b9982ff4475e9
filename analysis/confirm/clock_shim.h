#pragma once

/// The descriptor at which a server inherits its clock: a file of one int64_t, in Unix ms.
#define LOCKSIM_CLOCK_DESCRIPTOR 100
