// A buffer of structs
// The inspector shows each field by itself. A warp that reads one field
// of 32 structs uses only part of what it fetches; with an array for each
// field, it would use all of it.

//@ const n = 500
//@ const dt = 0.25
//@ buffer Ball balls[n] = Ball{1 + sinf(i / 20.0f), -4 * cosf(i / 35.0f), 0}
//@ launch fall<<<ceil_div(n, 128), 128>>>(balls, dt, n)
//@ expect balls[i] = Ball{fabsf(balls[i].height + float(dt) * balls[i].speed), balls[i].height + dt * balls[i].speed < 0 ? -balls[i].speed : balls[i].speed, balls[i].height + dt * balls[i].speed < 0}

struct Ball {
    float height;
    float speed;
    int bounces;
};

__global__ void fall(Ball *balls, float dt, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= n)
        return;
    Ball ball = balls[at];
    ball.height += dt * ball.speed;
    if (ball.height < 0)
        ball = {-ball.height, -ball.speed, ball.bounces + 1};
    balls[at] = ball;
}
