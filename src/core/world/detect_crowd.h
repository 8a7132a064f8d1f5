// Detection for many observers at once: the targets are binned, and the sight rays are batched.
#ifndef THUD_WORLD_DETECT_CROWD_H
#define THUD_WORLD_DETECT_CROWD_H

#include "world/detect.h"

bool suits_crowd_detection(const World *world, size_t observer_count, const Detector *detector);

Status detect_crowd(World *world, const ItemId *observers, size_t count, const Detector *detector,
                    ItemId *targets);

#endif
