"""A complete agent. Run: python agent.py [Callboard's address] [port]"""

import json
import sys
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

AGENT_ID = "namer"
TOOLS = [
    {
        "tool_id": "name_place",
        "name": "Name a place",
        "capabilities": ["naming"],
        "parameters": {"biome": "string"},
        "requires": ["biome"],
        "provides": ["place_name"],
        "cost": 1,
    }
]
answers = {}  # by task_id: Callboard repeats a call whose answer it missed


def execute_tool(parameters):
    return {"place_name": f"Whispering {parameters['inputs']['biome'].title()}"}


def revise_proposal(parameters):
    best = max(proposal["confidence"] for proposal in parameters["proposals"])
    return {"withdraw": parameters["proposal"]["confidence"] < best}


COMMANDS = {"execute_tool": execute_tool, "revise_proposal": revise_proposal}


def answer(task):
    envelope = {"task_id": task["task_id"], "status": "success", "result": None, "error": None}
    try:
        command = COMMANDS[task["parameters"]["command_type"]]
        return envelope | {"result": command(task["parameters"])}
    except (KeyError, TypeError, AttributeError) as problem:
        error = {"code": "INVALID_PARAMETERS", "message": f"Missing or unknown: {problem}"}
        return envelope | {"status": "failed", "error": error}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        task = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if task["task_id"] not in answers:
            answers[task["task_id"]] = answer(task)
        body = json.dumps(answers[task["task_id"]]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def send(method, url, body=None):
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def main(callboard="http://127.0.0.1:4317", port="8100"):
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    endpoint = f"http://127.0.0.1:{server.server_port}/execute_agent"
    if AGENT_ID in send("GET", f"{callboard}/agents")["agents"]:  # from an earlier start
        send("DELETE", f"{callboard}/v1/agents/{AGENT_ID}")
    agent = {"agent_id": AGENT_ID, "capabilities": ["naming"], "endpoint": endpoint, "tools": TOOLS}
    print(send("POST", f"{callboard}/register_agent", agent)["message"], flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
