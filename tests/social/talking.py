"""Plays a game that talks to one character."""

BATTLE = (
    "let's fight in this battle and take the region now",
    "come on, we need you in this battle!",
    "seriously just join the battle",
)
INSULT = "stop being a coward and fight in this battle you piece of shit"


class Game:
    def __init__(self, api, character="mira", user="ada"):
        self.api, self.user, self.path = api, user, f"/v1/characters/{character}"

    @classmethod
    def with_new(cls, api, character="npc", **fields):
        response = api.post("/v1/characters", {"id": character, "name": "Npc", **fields})
        assert response.status_code == 200, response.json()
        return cls(api, character)

    def post(self, route, **body):
        response = self.api.post(f"{self.path}/{route}", {"userId": self.user, **body})
        assert response.status_code == 200, response.json()
        return response.json()

    def say(self, text, **extra):
        return self.post("messages", text=text, **extra)

    def tool(self, name, **arguments):
        return self.post(f"tools/{name}", **arguments)["result"]

    def event(self, event):
        return self.post("events", event=event)

    def score(self):
        return self.tool("check_relationship")["relationshipScore"]


def outcome(answer):
    """A decline's level, or else "accept", "ignore" or "silence"."""
    action, args = answer["decision"]["action"], answer["decision"]["args"]
    return args.get("level") or ("silence" if args.get("sendResponse") is False else action)


def line(answer):
    return answer["decision"]["args"]["message"]


def fill(user, count, refused=True):
    """Repeats Mira's first exchange with the user. Every copy falls inside the window."""
    from social.models import Action, Message, Relationship, ScoreChange

    relationship = Relationship.objects.get(character="mira", user_id=user)
    asked = relationship.messages.filter(sender="user").values("text", "request", "vector").last()
    rows = [
        (Message, {**asked, "sender": "user", "refused": refused}),
        (Message, {"sender": "character", "text": "No."}),
        (Action, {"request": asked["request"], "level": 1, "content": "No."}),
        (ScoreChange, {"reason": "pestering", "delta": 0, "score": 0}),
    ]
    for model, fields in rows:
        model.objects.bulk_create(model(relationship=relationship, **fields) for _ in range(count))
