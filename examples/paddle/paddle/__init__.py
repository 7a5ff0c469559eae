"""Two paddles and a ball, made to be drawn smoothly when messages are late or lost.

Input says where the paddle should go, not which key is down, so any message makes up for all
those before it. A view holds the tick and every speed, so a page can carry the motion on by itself.
"""

from linbound.game import Action, Game, Joined, Left, Refused, Started, Tick

WIDTH, HEIGHT = 1600, 1000
FACE = 100  # From a goal line to its paddle. A late paddle can still return the ball in between.
REACH = 110  # From a paddle's middle to its end.
PADDLE_SPEED = 36  # Speeds are per tick.
SERVE_SPEED = 18
SERVE_TICKS = 45
COLUMNS, ROWS = 32, 10  # Of the court as text.


class Paddle(Game):
    title = "Paddle"
    seats = range(2, 3)
    verbs = {"aim": {"y": None}}
    options = {"points": ["5", "1", "11"]}
    tick_seconds = 1 / 30
    page = "page"

    def start(self, random):
        return {"tick": 0, "paddles": [], "ball": serve(random.choice([-1, 1]), random), "goal": 1}

    def update(self, state, event, random):
        match event:
            case Joined(player, name):
                middle = HEIGHT // 2
                paddle = {"player": player, "name": name, "y": middle, "aim": middle, "score": 0}
                state["paddles"].append(paddle)
            case Started(options):
                state["goal"] = int(options["points"])
            case Action(player, "aim", {"y": y}):
                if not (y.isdecimal() and len(y) <= 4 and int(y) <= HEIGHT):
                    raise Refused(f"Aim at a whole number from 0 to {HEIGHT}.")
                paddle = next(each for each in state["paddles"] if each["player"] == player)
                paddle["aim"] = clamp(int(y), REACH, HEIGHT - REACH)
            case Left(player):
                for paddle in state["paddles"]:
                    paddle["score"] = 0 if paddle["player"] == player else state["goal"]
            case Tick():
                state["tick"] += 1
                for paddle in state["paddles"]:
                    paddle["y"] += clamp(paddle["aim"] - paddle["y"], -PADDLE_SPEED, PADDLE_SPEED)
                move_ball(state, random)
        return state

    def moves(self, state, player):
        return [Action(player, "aim", {"y": str(y)}) for y in range(100, HEIGHT, 200)]

    def computer(self, visible, private, moves, random):
        ball = visible["ball"]
        y = clamp(ball["y"] + 4 * ball["dy"] + random.randint(-REACH, REACH), 0, HEIGHT)
        return Action(moves[0].player, "aim", {"y": str(y)})

    def visible(self, state):
        return state

    def describe(self, visible):
        paddles, ball = visible["paddles"], visible["ball"]
        court = [[" "] * COLUMNS for _ in range(ROWS)]
        for paddle, column in zip(paddles, (0, -1), strict=True):
            for y in paddle["y"] - REACH // 2, paddle["y"] + REACH // 2:
                court[y * ROWS // HEIGHT][column] = "|"
        column = clamp(ball["x"] * COLUMNS // WIDTH, 0, COLUMNS - 1)
        court[clamp(ball["y"] * ROWS // HEIGHT, 0, ROWS - 1)][column] = "o"
        scores = "  ".join(f"{paddle['name']} {paddle['score']}" for paddle in paddles)
        return "\n".join(["".join(row).rstrip() for row in court] + [scores])

    def is_over(self, state):
        return any(paddle["score"] >= state["goal"] for paddle in state["paddles"])

    def places(self, state):
        return {p["player"]: 1 if p["score"] >= state["goal"] else 2 for p in state["paddles"]}


def serve(direction, random):
    """A ball in the middle, which sets off after `wait` ticks."""
    dx, dy = direction * SERVE_SPEED, random.choice([-1, 1]) * random.randint(4, 12)
    return {"x": WIDTH // 2, "y": HEIGHT // 2, "dx": dx, "dy": dy, "wait": SERVE_TICKS}


def move_ball(state, random):
    ball = state["ball"]
    if ball["wait"]:
        ball["wait"] -= 1
        return
    ball["x"] += ball["dx"]
    ball["y"] += ball["dy"]
    if not 0 <= ball["y"] <= HEIGHT:
        ball["y"] = -ball["y"] if ball["y"] < 0 else 2 * HEIGHT - ball["y"]
        ball["dy"] = -ball["dy"]
    side, away, distance = (0, 1, ball["x"]) if ball["dx"] < 0 else (1, -1, WIDTH - ball["x"])
    offset = ball["y"] - state["paddles"][side]["y"]
    if distance <= FACE and abs(offset) <= REACH:
        # Each return is faster, and steeper the nearer it is to the paddle's end.
        speed = abs(ball["dx"]) + 2
        ball["dx"], ball["dy"] = away * speed, offset * speed // REACH or 1
    elif distance < 0:
        state["paddles"][1 - side]["score"] += 1
        state["ball"] = serve(-away, random)


def clamp(value, least, most):
    return max(least, min(most, value))
