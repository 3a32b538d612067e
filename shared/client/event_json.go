package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// UnmarshalJSON reads an event as other programs write one: its ids may be
// numbers, and fields that Tome does not know are ignored. It refuses an event
// with no text field, whose words are probably under another name.
func (e *Event) UnmarshalJSON(data []byte) error {
	type fields Event
	var in struct {
		fields
		SessionID  textOrNumber `json:"session_id"`
		EventID    textOrNumber `json:"event_id"`
		SequenceNo textOrNumber `json:"sequence_no"`
		Text       *string      `json:"text"`
	}
	err := json.Unmarshal(data, &in)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf("an event is a JSON object, not a JSON %s", wrong.Value)
		}
		return fmt.Errorf("%s must be a string, not a JSON %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
	} else if err != nil {
		return err
	}
	if in.Text == nil {
		return errors.New("an event needs a text field")
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(cmp.Or(string(in.SequenceNo), "0")), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > 1<<53 {
		return errors.New("sequence_no must be a whole number, from 1 in each session")
	}
	*e = Event(in.fields)
	e.SessionID, e.EventID, e.SequenceNo, e.Text = string(in.SessionID), string(in.EventID), int64(n), *in.Text
	return nil
}

// textOrNumber is a string, or a number as it was written.
type textOrNumber string

func (t *textOrNumber) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || '0' <= data[0] && data[0] <= '9' {
		*t = textOrNumber(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}
