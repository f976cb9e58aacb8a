#pragma once

// This gives the types that algorithms pass on, and the framework that books them. Each algorithm has its own header.

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/Declustering.h"
#include "lundframe/core/Jets.h"
#include "lundframe/framework/algorithm.h"
