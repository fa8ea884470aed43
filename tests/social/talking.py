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
