package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

var sentinelName = regexp.MustCompile(`^Err[A-Z]`)

// glue is the code that hands the file's exported functions, methods and sentinel errors to the simulator.
func glue(file *ast.File) string {
	var functions, methods, sentinels, missing strings.Builder
	declared, hasMethod := map[string]bool{}, map[string]bool{}
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			name := declaration.Name.Name
			isCallable := token.IsExported(name) && declaration.Type.TypeParams == nil
			if declaration.Recv == nil && !declared[name] {
				if declared[name] = true; isCallable || name == "main" {
					fmt.Fprintf(&functions, "%q: %[1]s,\n", name)
				}
			} else if declaration.Recv != nil && isCallable && !hasMethod[name] {
				// With a constant name, the linker can still leave out every other method of the standard library.
				fmt.Fprintf(&methods, "%q: func(v %s.Value) %[2]s.Value { return v.MethodByName(%[1]q) },\n", name, simulator)
				hasMethod[name] = true
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if values, isValues := spec.(*ast.ValueSpec); isValues {
					for _, name := range values.Names {
						if sentinelName.MatchString(name.Name) && !declared[name.Name] {
							fmt.Fprintf(&sentinels, "%q: func() interface{} { return %[1]s },\n", name.Name)
						}
						declared[name.Name] = true
					}
				}
			}
		}
	}
	for _, standIn := range [][2]string{
		{"main", "func main() {}"},
		{"print", "func print(values ...interface{}) { " + simulator + ".Print(values...) }"},
		{"println", "func println(values ...interface{}) { " + simulator + ".Println(values...) }"},
	} {
		if !declared[standIn[0]] {
			fmt.Fprintln(&missing, standIn[1])
		}
	}
	const form = "%s\nfunc init() { %s.Serve(%[2]s.Program{%[2]s.Functions{\n%s}, %[2]s.Methods{\n%[4]s}, %[2]s.Functions{\n%[5]s}}) }\n"
	return fmt.Sprintf(form, &missing, simulator, &functions, &methods, &sentinels)
}
