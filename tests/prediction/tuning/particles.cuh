// Moves particles in place, as an array of structures and as a structure of arrays.
#pragma once

#include "../frame/job.h"

namespace prediction::particles {

constexpr int kCount = 1 << 21;

struct Particle {
    float position[3];
    float velocity[3];
    float rest[10];
};

__global__ void structures(Particle* particles, float step) {
    Particle& particle = particles[threadNumber()];
    for (int axis = 0; axis < 3; ++axis) {
        particle.position[axis] += step * particle.velocity[axis];
    }
}

__global__ void arrays(float* positions, const float* velocities, float step) {
    for (int axis = 0; axis < 3; ++axis) {
        const int i = axis * kCount + threadNumber();
        positions[i] += step * velocities[i];
    }
}

__global__ void vectors(float4* positions, const float4* velocities, float step) {
    const float4 p = positions[threadNumber()];
    const float4 v = velocities[threadNumber()];
    positions[threadNumber()] = {p.x + step * v.x, p.y + step * v.y, p.z + step * v.z, p.w};
}

JOB(particles) {
    const Shape shape{kCount / 256, 256};
    const float* velocities = job.randomFloats(4 * kCount);
    job.version("array_of_structures", structures, shape, job.scratch<Particle>(kCount), 0.1F);
    job.version("structure_of_arrays", arrays, shape, job.scratch<float>(3 * kCount), velocities,
                0.1F);
    job.version("float4", vectors, shape, job.scratch<float4>(kCount),
                reinterpret_cast<const float4*>(velocities), 0.1F);
}

}  // namespace prediction::particles
