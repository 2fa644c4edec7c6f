// Instrument joins a learner's file to the simulator, without moving any of its lines.
//
// It reads the source from the file that its first argument names, and writes a result as JSON to the second.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"internal/hooks"
	"os"
	"slices"
	"strconv"
	"strings"
)

// The name under which the learner's file imports the simulator.
const simulator = "retrylab_"

type remark struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

type result struct {
	SyntaxError *remark  `json:"syntax_error"`
	Imports     []remark `json:"imports,omitempty"`
	Source      string   `json:"source"`
}

// An edit puts its text in place of the bytes from start to end.
type edit struct {
	start, end token.Pos
	text       string
}

var (
	files = token.NewFileSet()
	edits []edit
)

func main() {
	source, _ := os.ReadFile(os.Args[1])
	output, _ := json.Marshal(instrument(string(source)))
	os.WriteFile(os.Args[2], output, 0)
}

func instrument(source string) (done result) {
	file, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		first := err.(scanner.ErrorList)[0]
		return result{SyntaxError: &remark{first.Pos.Line, first.Msg}}
	}
	for _, each := range file.Imports {
		path, _ := strconv.Unquote(each.Path.Value)
		done.Imports = append(done.Imports, remark{lineOf(each), path})
	}
	edits = append(edits, edit{file.Name.Pos(), file.Name.End(), "main; import " + simulator + ` "retrylab/simulator"`})
	for _, group := range file.Comments {
		for _, comment := range group.List { // A space makes a directive to the compiler an ordinary comment.
			edits = append(edits, edit{comment.Pos() + 2, comment.Pos() + 2, " "})
		}
	}
	markStatements(file, "", false)
	done.Source = "//line /" + hooks.FileName + ":1\n" + edited(source, file.FileStart) + "\n//line /glue.go:1\n" + glue(file)
	return done
}

func lineOf(node ast.Node) int { return files.PositionFor(node.Pos(), false).Line }

func edited(source string, base token.Pos) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := base
	for _, each := range edits {
		out.WriteString(source[done-base:each.start-base] + each.text)
		done = each.end
	}
	return out.String() + source[done-base:]
}

// markStatements puts a call of the simulator before each statement inside a node.
func markStatements(root ast.Node, function string, canFail bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		var statements []ast.Stmt
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				markStatements(node.Body, node.Name.Name, endsInError(node.Type))
			}
			return false
		case *ast.FuncLit:
			markStatements(node.Body, function, endsInError(node.Type))
			return false
		case *ast.ForStmt:
			if len(node.Body.List) == 0 {
				mark(node.Body.Rbrace, "Line(%d)", lineOf(node))
			}
		case *ast.BlockStmt:
			statements = node.List
		case *ast.CaseClause:
			statements = node.Body
		case *ast.CommClause:
			statements = node.Body
		}
		for _, statement := range statements {
			switch statement.(type) {
			case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
				continue
			}
			mark(statement.Pos(), "Line(%d)", lineOf(statement))
			if _, returns := statement.(*ast.ReturnStmt); returns && canFail {
				mark(statement.Pos(), "Returning(%d, %q)", lineOf(statement), function)
			}
		}
		return true
	})
}

func mark(before token.Pos, call string, arguments ...any) {
	edits = append(edits, edit{before, before, simulator + "." + fmt.Sprintf(call, arguments...) + "; "})
}

func endsInError(function *ast.FuncType) bool {
	if function.Results.NumFields() == 0 {
		return false
	}
	name, isNamed := function.Results.List[len(function.Results.List)-1].Type.(*ast.Ident)
	return isNamed && name.Name == "error"
}
