#include "base/spare_errno.h"

struct spare_errno spare_errno;
