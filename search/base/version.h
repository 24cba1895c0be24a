#pragma once

#define PRISM_VERSION "0.1.0"
