// Package work is the one worker pool. It also carries what every long
// computation shares: cancellation, progress and a memory budget.
//
// Code below Run does not pass errors up by hand. Check, Charge and Fail unwind
// with a panic, which Run turns back into an error, as it does any other panic
// on any of the pool's goroutines.
package work
