"""The queue's small course, with its exercise and a lesson in Go."""

from tests.course.writing import write
from tests.grading.queue import small_course

STARTER = "package solution\n\nfunc Stock(url string) (int, error) {\n\treturn 0, nil\n}\n"
RIGHT = """package solution

import (
\t"encoding/json"
\t"net/http"
)

func Stock(url string) (int, error) {
\tresp, err := http.Get(url)
\tif err != nil {
\t\treturn 0, err
\t}
\tdefer resp.Body.Close()
\tvar body struct{ Stock int }
\terr = json.NewDecoder(resp.Body).Decode(&body)
\treturn body.Stock, err
}
"""
TASK = """# Read the stock

Write <python>`stock(url)`</python><go>`Stock(url)`</go>.

## Hints

1. <python>Call `.json()`.</python><go>Use a `json.Decoder`.</go>
"""
LESSON = """---
code_language: go
---

# Stock in Go

```go run scenario=flaky
package main

import (
\t"fmt"
\t"net/http"
)

func main() {
\tresp, _ := http.Get("https://api.example.test")
\tfmt.Println(resp.StatusCode)
}
```

[Read the stock](../exercises/stock/task.md)
"""


def write_course(folder):
    files = {
        "lessons/02-in-go.md": LESSON,
        "lessons/02-in-go.py": small_course.SCENARIOS,
        "exercises/stock/task.md": TASK,
        "exercises/stock/starter.go": STARTER,
        "exercises/stock/solution.go": RIGHT,
        "exercises/plain/task.md": "# Only Python\n\nReturn the stock.\n",
        "exercises/plain/starter.py": small_course.WRONG,
        "exercises/plain/solution.py": small_course.RIGHT,
        "exercises/plain/checks.py": small_course.CHECKS,
    }
    return write(small_course.write_course(folder), files)
